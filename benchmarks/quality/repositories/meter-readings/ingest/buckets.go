package ingest

import (
	"sync"

	"golang.org/x/time/rate"
)

const requestsPerSecond = 2

// Buckets holds one token bucket for each gateway.
type Buckets struct{ byGateway sync.Map }

func (b *Buckets) Allow(gateway string) bool {
	bucket, _ := b.byGateway.LoadOrStore(gateway, rate.NewLimiter(requestsPerSecond, 1))
	return bucket.(*rate.Limiter).Allow()
}
