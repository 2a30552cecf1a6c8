package coordinator

import (
	"errors"
	"net/http"

	"github.com/cognet-robot/cognet/internal/coordinator/foxglove"
)

const foxglovePath = robotPath + "foxglove"

func (s *Server) serveFoxglove(w http.ResponseWriter, r *http.Request) (any, error) {
	if err := checkUpgrade(r); err != nil {
		return nil, err
	}
	switch err := s.foxglove.Serve(w, r); {
	case errors.Is(err, foxglove.ErrFull):
		return nil, refuse(http.StatusTooManyRequests, "too_many_requests", "%v", err)
	case err != nil:
		return nil, badRequest("%v", err)
	}
	return nil, nil
}
