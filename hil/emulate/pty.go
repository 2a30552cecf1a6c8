package emulate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// ptyIdle is the longest that a served device goes without being advanced.
const ptyIdle = 5 * time.Millisecond

// ptyAbandoned is the silence after which a pty's client is taken to have gone.
// A driver polls at least every 50 ms.
const ptyAbandoned = 60 * time.Millisecond

type linePTY struct {
	// The slave is held open, or the master would read EIO between clients.
	master, slave *os.File
	link          string
	closing       atomic.Bool
	done          chan struct{}
}

// ServePTY puts the host's end on a new pty and makes link a symlink to it,
// until Close. The line's clock must be the machine's.
func (l *Line) ServePTY(link string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.link != "" {
		return fmt.Errorf("the line is already served at %s", l.link)
	}
	l.link = link
	if err := l.openPTY(); err != nil {
		l.link = ""
		return err
	}
	return nil
}

// Close ends ServePTY and removes its link.
func (l *Line) Close() error {
	l.mu.Lock()
	l.link = ""
	l.mu.Unlock()
	l.closePTY()
	return nil
}

// openPTY needs the lock.
func (l *Line) openPTY() error {
	if l.link == "" || l.unplugged || l.pty != nil {
		return nil
	}
	if info, err := os.Lstat(l.link); err == nil && info.Mode()&fs.ModeSymlink == 0 {
		return fmt.Errorf("%s exists and is not a link: move it, or choose another folder", l.link)
	}
	master, slave, err := pty.Open()
	if err != nil {
		return fmt.Errorf("making a pty: %w", err)
	}
	fd := int(master.Fd())
	_, err = term.MakeRaw(int(slave.Fd()))
	_ = os.Remove(l.link) // left by a run that was killed; Symlink reports any other trouble
	if err = errors.Join(err, unix.SetNonblock(fd, true), os.Symlink(slave.Name(), l.link)); err != nil {
		return errors.Join(fmt.Errorf("serving a pty at %s: %w", l.link, err), master.Close(), slave.Close())
	}
	l.pty = &linePTY{master: master, slave: slave, link: l.link, done: make(chan struct{})}
	go l.serve(l.pty, fd, int(slave.Fd()))
	return nil
}

func (l *Line) closePTY() {
	l.mu.Lock()
	p := l.pty
	if l.pty = nil; p != nil {
		p.closing.Store(true)
		if target, _ := os.Readlink(p.link); target == p.slave.Name() {
			_ = os.Remove(p.link)
		}
	}
	l.mu.Unlock()
	if p != nil {
		<-p.done
	}
}

func (l *Line) serve(p *linePTY, master, slave int) {
	defer close(p.done)
	defer p.slave.Close()
	defer p.master.Close()
	buffer := make([]byte, 4096)
	for heard := l.clock.Now(); !p.closing.Load(); {
		wait := ptyIdle
		if due, ok := l.filter.Next(); ok {
			wait = max(0, min(wait, due-l.clock.Now()))
		}
		timeout := unix.NsecToTimespec(int64(wait))
		_, _ = unix.Ppoll([]unix.PollFd{{Fd: int32(master), Events: unix.POLLIN}}, &timeout, nil)
		n, _ := unix.Read(master, buffer) // EAGAIN when nothing came
		l.mu.Lock()
		now := l.clock.Now()
		l.advance(now)
		if request := l.filter.Request(now, buffer[:max(n, 0)]); len(request) > 0 && !p.closing.Load() {
			l.filter.Reply(now, l.device.Receive(now, request))
		}
		l.mu.Unlock()
		if n > 0 {
			heard = now
		} else if now-heard > ptyAbandoned {
			// A real port stops being exclusive when its client is killed; this one is still held by us.
			heard = now
			_ = unix.IoctlSetInt(slave, unix.TIOCNXCL, 0)
		}
		if n := l.filter.Take(now, buffer); n > 0 {
			_, _ = unix.Write(master, buffer[:n]) // like a UART, it drops what the host has no room for
		}
	}
}
