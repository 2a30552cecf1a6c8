package foxglove

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
)

const (
	// messageData is the first byte of a binary message that carries a value, in either direction.
	messageData = 1
	// warning is the level of a status.
	warning = 1
)

// The text messages of the server.
type (
	serverInfo struct {
		Op           string   `json:"op"`
		Name         string   `json:"name"`
		Capabilities []string `json:"capabilities"`
		Encodings    []string `json:"supportedEncodings"`
		Session      string   `json:"sessionId"`
	}
	advertise struct {
		Op       string          `json:"op"`
		Channels []advertisement `json:"channels"`
	}
	advertisement struct {
		ID             uint32 `json:"id"`
		Topic          string `json:"topic"`
		Encoding       string `json:"encoding"`
		SchemaName     string `json:"schemaName"`
		SchemaEncoding string `json:"schemaEncoding"`
		Schema         string `json:"schema"`
	}
	unadvertise struct {
		Op         string   `json:"op"`
		ChannelIDs []uint32 `json:"channelIds"`
	}
	status struct {
		Op      string `json:"op"`
		Level   int    `json:"level"`
		Message string `json:"message"`
	}
)

// appendDataHead begins a binary message, which its JSON completes.
func appendDataHead(dst []byte, subscription uint32, unixNano uint64) []byte {
	dst = binary.LittleEndian.AppendUint32(append(dst, messageData), subscription)
	return binary.LittleEndian.AppendUint64(dst, unixNano)
}

// request is a client's text message. Its Op says which list counts.
type request struct {
	Op              string          `json:"op"`
	Subscriptions   []subscribing   `json:"subscriptions"`
	SubscriptionIDs []uint32        `json:"subscriptionIds"`
	Channels        []advertisement `json:"channels"`
	ChannelIDs      []uint32        `json:"channelIds"`
}

type subscribing struct {
	ID      uint32 `json:"id"`
	Channel uint32 `json:"channelId"`
}

// parseRequest passes over keys that it does not know, since apps add them from version to version.
func parseRequest(text []byte) (r request, err error) {
	err = json.Unmarshal(text, &r)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return r, fmt.Errorf("%s cannot be this %.40s: send it as Foxglove's protocol has it", wrong.Field, wrong.Value)
	} else if err != nil {
		return r, errors.New(`a text message must be a JSON object, such as {"op":"subscribe","subscriptions":[{"id":0,"channelId":1}]}`)
	}
	return r, nil
}

// parseData splits a client's binary message.
func parseData(message []byte) (channel uint32, payload []byte, err error) {
	const head = 5
	if len(message) < head || message[0] != messageData {
		return 0, nil, errors.New("a binary message must be the byte 1, a channel's id in four bytes, and JSON: the robot has no services")
	}
	return binary.LittleEndian.Uint32(message[1:]), message[head:], nil
}
