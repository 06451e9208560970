package alerts

import "time"

const window = 24 * time.Hour

// Leaking reports whether water ran in every hour of the window.
func (c *Checker) Leaking(meter string, now time.Time) bool {
	readings := c.takenBetween(meter, now.Add(-window), now)
	for i := 1; i < len(readings); i++ {
		if readings[i].Litres == readings[i-1].Litres {
			return false
		}
	}
	return len(readings) >= 24
}
