package queue

import (
	"context"
	"crypto/rand"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

// StartTrace starts the span that the work submitted under it belongs to. Where
// traces are not exported it still makes up an id, for logs and errors.
func StartTrace(ctx context.Context, name string, kind trace.SpanKind) (context.Context, trace.Span) {
	ctx, span := otel.Tracer("galley").Start(ctx, name, trace.WithSpanKind(kind))
	if span.SpanContext().IsValid() {
		return ctx, span
	}
	var ids trace.SpanContextConfig
	rand.Read(ids.TraceID[:])
	rand.Read(ids.SpanID[:])
	return trace.ContextWithSpanContext(ctx, trace.NewSpanContext(ids)), span
}

// TraceID returns the id of the trace that ctx belongs to, if any.
func TraceID(ctx context.Context) string {
	if span := trace.SpanContextFromContext(ctx); span.HasTraceID() {
		return span.TraceID().String()
	}
	return ""
}

func traceParent(ctx context.Context) string {
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	return carrier["traceparent"]
}

func continueTrace(ctx context.Context, parent string) context.Context {
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": parent})
}
