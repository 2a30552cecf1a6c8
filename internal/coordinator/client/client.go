// Package client calls a robot's HTTP API, for the command line.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/host/dial"
)

const (
	maxReply = 256 << 20
	patience = 15 * time.Second
)

// ErrUnreachable is wrapped by the error for a robot that does not answer.
var ErrUnreachable = errors.New("no robot answers")

var httpClient = &http.Client{Transport: dial.Transport()}

// Client speaks to one robot. A refusal is a *coordinator.Error.
type Client struct {
	URL   string // without a slash at its end
	Token string
	Robot string // asked of the server if empty
}

// ParseURL splits what people paste, such as a dashboard's address, into the
// API's own and the token that it may hold.
func ParseURL(text string) (address *url.URL, token string, err error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, "", errors.New("the robot's URL is no address: give one such as http://rover.local:8080")
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimRight(u.Path, "/")}, u.Query().Get("token"), nil
}

// Call requests a route of the robot, such as "coordinator/status".
func (c *Client) Call(ctx context.Context, method, route string, body []byte) ([]byte, error) {
	if c.Robot == "" {
		reply, err := c.Fetch(ctx, http.MethodGet, "/api/v1/ecs", nil)
		if err != nil {
			return nil, err
		}
		var robots []coordinator.Status
		if json.Unmarshal(reply, &robots) != nil || len(robots) != 1 {
			return nil, fmt.Errorf("%w at %s, but something else does: check the port", ErrUnreachable, c.URL)
		}
		c.Robot = robots[0].Index
	}
	return c.Fetch(ctx, method, "/api/v1/ecs/"+url.PathEscape(c.Robot)+"/"+route, body)
}

// Fetch requests a path of the server.
func (c *Client) Fetch(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	if !strings.HasSuffix(path, "/execute") { // which takes as long as the system does
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Close = true
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w at %s (%w): start it with cognet run, or give --url", ErrUnreachable, c.URL, errors.Unwrap(err))
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err != nil || response.StatusCode/100 == 2 {
		return reply, err
	}
	var refusal struct{ Error *coordinator.Error }
	if json.Unmarshal(reply, &refusal) != nil || refusal.Error == nil {
		return nil, fmt.Errorf("%w at %s, but something else does, with %s: check the port", ErrUnreachable, c.URL, response.Status)
	}
	refusal.Error.Status = response.StatusCode
	return nil, refusal.Error
}
