package ingest

import (
	"net/http"
	"time"
)

const (
	maxAge   = 48 * time.Hour
	maxBatch = 500
)

func (s *Server) Readings(w http.ResponseWriter, r *http.Request) {
	gateway, batch, err := s.verifySignature(r)
	switch {
	case err != nil:
		w.WriteHeader(http.StatusUnauthorized)
	case !s.buckets.Allow(gateway):
		w.WriteHeader(http.StatusTooManyRequests)
	case len(batch) > maxBatch:
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	default:
		for _, reading := range batch {
			if time.Since(reading.TakenAt) > maxAge {
				s.refused.Add(1)
			} else if s.store.Add(r.Context(), reading) != nil {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
		}
	}
}
