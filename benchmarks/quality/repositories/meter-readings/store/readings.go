package store

import (
	"context"
	"time"
)

type Reading struct {
	Meter   string
	TakenAt time.Time
	Litres  int64 // the meter's running total
}

// Add stores the total as it was reported. Nothing compares it with the meter's other readings.
func (s *Store) Add(ctx context.Context, r Reading) error {
	_, err := s.db.ExecContext(ctx,
		`INSERT INTO readings (meter, taken_at, litres) VALUES ($1, $2, $3)
		 ON CONFLICT (meter, taken_at) DO NOTHING`, r.Meter, r.TakenAt, r.Litres)
	return err
}

func (s *Store) LastBefore(ctx context.Context, meter string, t time.Time) (r Reading, err error) {
	err = s.db.QueryRowContext(ctx,
		`SELECT meter, taken_at, litres FROM readings WHERE meter = $1 AND taken_at <= $2
		 ORDER BY taken_at DESC LIMIT 1`, meter, t).Scan(&r.Meter, &r.TakenAt, &r.Litres)
	return r, err
}
