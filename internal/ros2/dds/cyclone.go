//go:build ros2 && cgo

package dds

/*
#cgo LDFLAGS: -lddsc
#include <stdlib.h>
#include "raw.h"
*/
import "C"

import (
	"fmt"
	"maps"
	"slices"
	"time"
	"unsafe"
)

const (
	writerDepth = 5
	maxReceived = 1 << 10 // bytes of a message; the rest is cut off
)

type participant struct {
	domain, self C.dds_entity_t
	waitset      C.dds_entity_t
}

// Open joins a domain.
func Open(n Network) (Participant, error) {
	if err := n.Check(); err != nil {
		return nil, err
	}
	config := C.CString(n.config())
	defer C.free(unsafe.Pointer(config))
	p := &participant{domain: C.dds_create_domain(C.dds_domainid_t(n.Domain), config)}
	if p.domain < 0 {
		return nil, fmt.Errorf("domain %d cannot be joined, for the reason that Cyclone DDS gave above", n.Domain)
	}
	if !n.Subnet {
		if err := hearOnlyLoopback(); err != nil {
			p.Close()
			return nil, fmt.Errorf("DDS cannot be kept to this machine: %w", err)
		}
	}
	p.self = C.dds_create_participant(C.dds_domainid_t(n.Domain), nil, nil)
	p.waitset = C.dds_create_waitset(p.self)
	// An empty waitset would not wait at all, so it is given a condition that never comes true.
	attached := C.dds_waitset_attach(p.waitset, C.dds_create_guardcondition(p.self), 0)
	if err := failure("joining the domain", min(p.self, p.waitset, attached)); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// failure turns what Cyclone returns, which is negative for an error, into one.
func failure(doing string, result C.int32_t) error {
	if result >= 0 {
		return nil
	}
	return fmt.Errorf("%s: DDS says %s", doing, C.GoString(C.dds_strretcode(result)))
}

func (p *participant) Close() { C.dds_delete(p.domain) }

func (p *participant) Wait(limit time.Duration) {
	C.dds_waitset_wait(p.waitset, nil, 0, C.dds_duration_t(limit))
}

type watcher struct {
	topic        string
	publications C.dds_entity_t                     // the reader that tells of every writer in the domain
	types        map[C.dds_instance_handle_t]string // of the topic's writers
}

func (p *participant) Watch(topic string) (Watcher, error) {
	publications := C.dds_create_reader(p.self, C.DDS_BUILTIN_TOPIC_DCPSPUBLICATION, nil, nil)
	return watcher{topic, publications, map[C.dds_instance_handle_t]string{}}, failure(topic, publications)
}

func (w watcher) Types() []string {
	for {
		var sample unsafe.Pointer // nil asks for a loan
		var info C.dds_sample_info_t
		if C.dds_take(w.publications, &sample, &info, 1, 1) != 1 {
			return slices.Collect(maps.Values(w.types))
		}
		found := (*C.dds_builtintopic_endpoint_t)(sample)
		if info.instance_state != C.DDS_IST_ALIVE {
			delete(w.types, info.instance_handle)
		} else if bool(info.valid_data) && C.GoString(found.topic_name) == w.topic {
			w.types[info.instance_handle] = C.GoString(found.type_name)
		}
		C.dds_return_loan(w.publications, &sample, 1)
	}
}

func (w watcher) Close() { C.dds_delete(w.publications) }

// endpoint is a writer or a reader.
type endpoint struct{ topic, self C.dds_entity_t }

// newEndpoint makes the topic, and gives it to create with the QoS that writers and readers share.
func (p *participant) newEndpoint(e Endpoint, create func(topic C.dds_entity_t, qos *C.dds_qos_t) C.dds_entity_t) (endpoint, error) {
	name, typeName, userData := C.CString(e.Topic), C.CString(e.Type), C.CString(e.UserData)
	defer C.free(unsafe.Pointer(name))
	defer C.free(unsafe.Pointer(typeName))
	defer C.free(unsafe.Pointer(userData))
	made := endpoint{topic: C.raw_topic(p.self, name, typeName)}
	if made.topic < 0 {
		return made, failure(e.Topic, made.topic)
	}
	qos := C.dds_create_qos()
	defer C.dds_delete_qos(qos)
	C.dds_qset_userdata(qos, unsafe.Pointer(userData), C.size_t(len(e.UserData)))
	if made.self = create(made.topic, qos); made.self < 0 {
		C.dds_delete(made.topic)
	}
	return made, failure(e.Topic, made.self)
}

func (p *participant) Writer(e Endpoint) (Writer, error) {
	return p.newEndpoint(e, func(topic C.dds_entity_t, qos *C.dds_qos_t) C.dds_entity_t {
		C.dds_qset_reliability(qos, C.DDS_RELIABILITY_RELIABLE, 0)
		C.dds_qset_writer_data_lifecycle(qos, false)
		C.dds_qset_history(qos, C.DDS_HISTORY_KEEP_LAST, writerDepth)
		if e.Latched {
			C.dds_qset_durability(qos, C.DDS_DURABILITY_TRANSIENT_LOCAL)
			C.dds_qset_history(qos, C.DDS_HISTORY_KEEP_LAST, 1)
		}
		return C.dds_create_writer(p.self, topic, qos, nil)
	})
}

func (p *participant) Reader(e Endpoint) (Reader, error) {
	r, err := p.newEndpoint(e, func(topic C.dds_entity_t, qos *C.dds_qos_t) C.dds_entity_t {
		C.dds_qset_reliability(qos, C.DDS_RELIABILITY_BEST_EFFORT, 0)
		C.dds_qset_history(qos, C.DDS_HISTORY_KEEP_LAST, 1)
		return C.dds_create_reader(p.self, topic, qos, nil)
	})
	if err != nil {
		return nil, err
	}
	if err := failure(e.Topic, C.dds_waitset_attach(p.waitset, C.dds_create_readcondition(r.self, C.DDS_ANY_STATE), 0)); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (e endpoint) Write(message []byte) error {
	return failure("publishing", C.raw_write(e.self, unsafe.Pointer(unsafe.SliceData(message)), C.size_t(len(message))))
}

func (e endpoint) Take() (message []byte, published time.Time, ok bool) {
	message = make([]byte, maxReceived)
	var stamp C.dds_time_t
	size := C.raw_take(e.self, unsafe.Pointer(&message[0]), maxReceived, &stamp)
	if size < 0 {
		return nil, time.Time{}, false
	}
	return message[:size], time.Unix(0, int64(stamp)), true
}

func (e endpoint) Close() {
	C.dds_delete(e.self)
	C.dds_delete(e.topic)
}
