package coordinator

import "net/http"

func (s *Server) serveTelemetry(w http.ResponseWriter, r *http.Request) (any, error) {
	if err := checkUpgrade(r); err != nil {
		return nil, err
	}
	if err := s.telemetry.Serve(w, r); err != nil {
		return nil, refuse(http.StatusTooManyRequests, "too_many_requests", "%v", err)
	}
	return nil, nil
}
