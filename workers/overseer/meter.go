package overseer

import (
	"context"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/artifacts/ledger"
)

// meterCall opens the span of one attempt. Ending it also counts the attempt,
// unless the project has switched telemetry off.
func meterCall(ctx context.Context, hold ledger.Hold, on bool) (end func(chat.Usage)) {
	if !on {
		return func(chat.Usage) {}
	}
	model := attribute.String("model", hold.Model)
	_, span := trace.SpanFromContext(ctx).TracerProvider().Tracer("galley").Start(ctx, "model.call", trace.WithAttributes(model))
	return func(used chat.Usage) {
		span.SetAttributes(attribute.Int("input_tokens", used.Input), attribute.Int("output_tokens", used.Output))
		span.End()
		cost := ledger.Cost(hold.Price, used)
		for name, value := range map[string]float64{"galley.model.calls": 1, "galley.model.tokens": float64(cost.Tokens), "galley.model.usd": cost.USD()} {
			if counter, err := otel.Meter("galley").Float64Counter(name); err == nil {
				counter.Add(ctx, value, metric.WithAttributes(model))
			}
		}
	}
}
