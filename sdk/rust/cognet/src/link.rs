//! A blocking WebSocket client (RFC 6455), without TLS or extensions.

use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use crate::arrays::MAX_ARRAYS;

/// An idle robot speaks every two seconds.
const SILENCE_LIMIT: Duration = Duration::from_secs(10);
/// The robot has the same limit on a run's JSON as on its arrays, before it adds the last few keys.
const MAX_MESSAGE: u64 = MAX_ARRAYS as u64 + 1024;
const MAX_HEADERS: u64 = 16 << 10;

pub(crate) const TEXT: u8 = 1;
pub(crate) const BINARY: u8 = 2;
const CLOSE: u8 = 8;
const PING: u8 = 9;
const PONG: u8 = 10;
/// In a frame's first byte this marks the end of a message, and in its second a mask.
const FLAG: u8 = 0x80;

/// A robot's address, with its token.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Address {
    host: String,
    target: String,
}

impl Address {
    pub(crate) fn parse(url: &str, token: &str) -> Result<Address, String> {
        if url.starts_with("wss://") {
            return Err("a Rust worker has no TLS: reach the robot's plain address through a VPN or an SSH tunnel".into());
        }
        let wrong =
            || format!("{url:?} is not a WebSocket address: it starts with ws:// and a host");
        let rest = url.strip_prefix("ws://").ok_or_else(wrong)?;
        let (host, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        if host.is_empty() || !rest.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(wrong());
        }
        let has_port = host.contains(':') && !host.ends_with(']');
        let port = if has_port { "" } else { ":80" };
        let separator = if path.contains('?') { '&' } else { '?' };
        let escaped: Vec<_> = token.bytes().map(|byte| format!("%{byte:02X}")).collect();
        Ok(Address {
            host: format!("{host}{port}"),
            target: format!(
                "/{}{separator}token={}",
                path.trim_start_matches('/'),
                escaped.concat()
            ),
        })
    }

    fn connect(&self) -> io::Result<TcpStream> {
        let mut outcome = Err(problem("its name has no address"));
        for address in self.host.to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, SILENCE_LIMIT));
        }
        outcome
    }
}

pub(crate) fn problem(text: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, text.into())
}

fn random() -> u64 {
    RandomState::new().build_hasher().finish()
}

/// An open connection.
pub(crate) struct Link<S = TcpStream>(BufReader<S>);

impl Link {
    /// Returns the connection, or else the status with which the server refused it.
    pub(crate) fn open(address: &Address) -> io::Result<Result<Link, u16>> {
        let stream = address.connect()?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(SILENCE_LIMIT))?;
        stream.set_write_timeout(Some(SILENCE_LIMIT))?;
        let mut link = Link(BufReader::new(stream));
        Ok(match link.upgrade(address)? {
            101 => Ok(link),
            status => Err(status),
        })
    }
}

impl<S: Read + Write> Link<S> {
    /// Returns the server's status. Its digest of the key is not checked, which would take SHA-1:
    /// the robot's answer to `register` shows as well that it speaks WebSocket.
    fn upgrade(&mut self, Address { host, target }: &Address) -> io::Result<u16> {
        let key = format!("{:016x}{:05x}A==", random(), random() >> 44); // 16 bytes in base64
        let request = format!(
            "GET {target} HTTP/1.1\r\nHost: {host}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
             Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}\r\n\r\n"
        );
        self.0.get_mut().write_all(request.as_bytes())?;
        let mut lines = self.0.by_ref().take(MAX_HEADERS).lines();
        let first = lines.next().transpose()?.unwrap_or_default();
        let status = first.split(' ').nth(1).and_then(|code| code.parse().ok());
        for line in lines {
            if let (true, Some(status)) = (line?.is_empty(), status) {
                return Ok(status);
            }
        }
        Err(problem("it does not speak HTTP"))
    }

    /// Returns the next message, text or binary.
    pub(crate) fn receive(&mut self) -> io::Result<Vec<u8>> {
        self.receive_frames().map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => problem("it closed the connection"),
            ErrorKind::WouldBlock => problem("it has fallen silent"),
            _ => error,
        })
    }

    fn receive_frames(&mut self) -> io::Result<Vec<u8>> {
        let mut message = Vec::new();
        loop {
            let [first, second] = self.bytes()?;
            let length = match second {
                0..=125 => u64::from(second),
                126 => u64::from(u16::from_be_bytes(self.bytes()?)),
                127 => u64::from_be_bytes(self.bytes()?),
                _ => return Err(problem("it sent a masked frame")),
            };
            let start = message.len();
            if length > MAX_MESSAGE - start as u64 {
                return Err(problem(format!(
                    "it sent a message of over {MAX_MESSAGE} bytes"
                )));
            }
            message.reserve(length as usize);
            if self.0.by_ref().take(length).read_to_end(&mut message)? < length as usize {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            match first & !FLAG {
                0 | TEXT | BINARY if first & FLAG != 0 => return Ok(message),
                0 | TEXT | BINARY => {}
                PING => self.send(PONG, &message.split_off(start))?,
                PONG => message.truncate(start),
                CLOSE => return Err(ErrorKind::UnexpectedEof.into()),
                _ => return Err(problem("it sent a frame of an unknown kind")),
            }
        }
    }

    fn bytes<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.0.read_exact(&mut bytes).map(|()| bytes)
    }

    pub(crate) fn send(&mut self, kind: u8, payload: &[u8]) -> io::Result<()> {
        let mut frame = vec![FLAG | kind];
        match u16::try_from(payload.len()) {
            Ok(short @ 0..=125) => frame.push(FLAG | short as u8),
            Ok(medium) => {
                frame.push(FLAG | 126);
                frame.extend(medium.to_be_bytes());
            }
            Err(_) => {
                frame.push(FLAG | 127);
                frame.extend((payload.len() as u64).to_be_bytes());
            }
        }
        let mask = (random() as u32).to_be_bytes();
        frame.extend(mask);
        frame.extend(
            payload
                .iter()
                .enumerate()
                .map(|(i, byte)| byte ^ mask[i % 4]),
        );
        self.0.get_mut().write_all(&frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz::Random;

    /// A server that says its piece, and keeps what it is sent.
    struct Server(io::Cursor<Vec<u8>>, Vec<u8>);

    impl Read for Server {
        fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
            self.0.read(into)
        }
    }

    impl Write for Server {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.1.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    fn link(said: &[u8]) -> Link<Server> {
        Link(BufReader::new(Server(
            io::Cursor::new(said.to_vec()),
            Vec::new(),
        )))
    }

    fn address() -> Address {
        Address::parse("ws://rover", "").unwrap()
    }

    /// A message in two frames, with a ping and a pong between them.
    const FRAMES: &[u8] = b"\x01\x02ab\x89\x01p\x8a\x01q\x80\x7e\x00\x02cd";

    #[test]
    fn addresses_gain_a_port_and_the_token() {
        for (url, host, target) in [
            ("ws://rover", "rover:80", "/?token=%61%26"),
            ("ws://[::1]/a?b=c", "[::1]:80", "/a?b=c&token=%61%26"),
            ("ws://[::1]:8080/a", "[::1]:8080", "/a?token=%61%26"),
        ] {
            let parsed = Address::parse(url, "a&").unwrap();
            assert_eq!((&*parsed.host, &*parsed.target), (host, target));
        }
        for url in [
            "",
            "http://rover",
            "ws://",
            "wss://rover",
            "ws://rover/\r\nA: b",
        ] {
            assert!(Address::parse(url, "").is_err(), "{url}");
        }
    }

    #[test]
    fn a_ping_within_a_message_is_answered() {
        let mut link = link(FRAMES);
        assert_eq!(link.receive().unwrap(), b"abcd");
        let sent = &link.0.get_ref().1;
        assert_eq!((&sent[..2], sent[6] ^ sent[2]), (&b"\x8a\x81"[..], b'p'));
    }

    #[test]
    fn sizes_are_limited() {
        let frame = [&[0x82, 127][..], &(MAX_MESSAGE + 1).to_be_bytes()].concat();
        let error = link(&frame).receive().unwrap_err();
        assert!(error.to_string().contains("a message of over"), "{error}");
        let headers = format!("HTTP/1.1 101 OK\r\n{}\r\n", "A: b\r\n".repeat(10_000));
        assert!(link(headers.as_bytes()).upgrade(&address()).is_err());
    }

    #[test]
    fn damaged_answers_and_addresses_cause_no_panic() {
        let answer = [b"HTTP/1.1 101 OK\r\nA: b\r\n\r\n", FRAMES].concat();
        let (mut random, mut received) = (Random::new(5), 0);
        for _ in 0..20_000 {
            let mut link = link(&random.damage(&answer));
            received += u32::from(link.upgrade(&address()).is_ok() && link.receive().is_ok());
            let url = random.damage(b"ws://[::1]:80/a?b");
            if let Ok(parsed) = Address::parse(&String::from_utf8_lossy(&url), "\n") {
                assert!(!(parsed.host + &parsed.target).contains(char::is_whitespace));
            }
        }
        assert!(
            (100..19_000).contains(&received),
            "{received} were received"
        );
    }
}
