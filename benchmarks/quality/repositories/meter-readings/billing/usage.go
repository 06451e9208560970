package billing

import (
	"context"
	"time"
)

const staleAfter = 3 * 24 * time.Hour

func (b *Biller) Usage(ctx context.Context, meter string, from, to time.Time) (Usage, error) {
	first, err := b.store.LastBefore(ctx, meter, from)
	if err != nil {
		return Usage{}, err
	}
	last, err := b.store.LastBefore(ctx, meter, to)
	if err != nil {
		return Usage{}, err
	}
	if to.Sub(last.TakenAt) > staleAfter {
		return Usage{Litres: b.typical(meter, from, to), Estimated: true}, nil
	}
	return Usage{Litres: last.Litres - first.Litres}, nil
}
