// Package telemetry measures Galley: Prometheus metrics always, and
// OpenTelemetry traces and metrics where the standard OTEL_ variables ask for
// them. Nothing that it records holds text, a title or a secret.
package telemetry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	promexporter "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/exporters/stdout/stdoutmetric"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"
	"go.uber.org/zap"
)

// Telemetry is the providers of one process.
type Telemetry struct {
	// Metrics serves them to Prometheus.
	Metrics http.Handler
	// Problems say which exporter is off, and why.
	Problems []string

	stops []func(context.Context) error
}

// Start installs the process's providers. It never fails: a bad variable turns
// off only its own exporter.
func Start(ctx context.Context, role, version string, log *zap.Logger) *Telemetry {
	t := &Telemetry{}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("telemetry was not exported", zap.Error(err)) }))
	service, err := resource.New(ctx, resource.WithAttributes(
		attribute.String("service.name", "galley"), attribute.String("service.version", version), attribute.String("galley.role", role),
	), resource.WithFromEnv())
	t.note("OTEL_RESOURCE_ATTRIBUTES", err)
	t.startMetrics(ctx, service)
	t.startTraces(ctx, service)
	return t
}

// Stop sends what is still buffered, within a few seconds.
func (t *Telemetry) Stop() error {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	var err error
	for _, stop := range t.stops {
		err = errors.Join(err, stop(ctx))
	}
	return err
}

func (t *Telemetry) note(what string, err error) {
	if err != nil {
		t.Problems = append(t.Problems, fmt.Sprintf("%s is off: %v", what, err))
	}
}

func (t *Telemetry) startMetrics(ctx context.Context, service *resource.Resource) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	t.Metrics = promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	seconds := metric.AggregationExplicitBucketHistogram{Boundaries: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300}}
	options := []metric.Option{
		metric.WithResource(service),
		metric.WithView(metric.NewView(metric.Instrument{Kind: metric.InstrumentKindHistogram, Unit: "s"}, metric.Stream{Aggregation: seconds})),
	}
	scraped, err := promexporter.New(promexporter.WithRegisterer(registry), promexporter.WithoutScopeInfo())
	if t.note("the Prometheus exporter", err); err == nil {
		options = append(options, metric.WithReader(scraped))
	}
	var pushed metric.Exporter
	kind, err := exporterFor("METRICS")
	switch kind {
	case "otlp":
		pushed, err = otlpmetrichttp.New(ctx)
	case "console":
		pushed, err = stdoutmetric.New()
	}
	if t.note("the export of metrics", err); err == nil && pushed != nil {
		options = append(options, metric.WithReader(metric.NewPeriodicReader(pushed)))
	}
	provider := metric.NewMeterProvider(options...)
	otel.SetMeterProvider(provider)
	t.stops = append(t.stops, provider.Shutdown)
}

func (t *Telemetry) startTraces(ctx context.Context, service *resource.Resource) {
	var exporter trace.SpanExporter
	kind, err := exporterFor("TRACES")
	switch kind {
	case "otlp":
		exporter, err = otlptracehttp.New(ctx)
	case "console":
		exporter, err = stdouttrace.New()
	}
	if t.note("the export of traces", err); err != nil || exporter == nil {
		return
	}
	provider := trace.NewTracerProvider(trace.WithResource(service), trace.WithBatcher(exporter))
	otel.SetTracerProvider(provider)
	t.stops = append(t.stops, provider.Shutdown)
}

// exporterFor returns otlp, console or nothing for a signal. Unlike the
// standard's default it is nothing unless an exporter or an endpoint is named.
func exporterFor(signal string) (string, error) {
	otlp := func(name string) string {
		if own := os.Getenv("OTEL_EXPORTER_OTLP_" + signal + "_" + name); own != "" {
			return own
		}
		return os.Getenv("OTEL_EXPORTER_OTLP_" + name)
	}
	kind := os.Getenv("OTEL_" + signal + "_EXPORTER")
	if kind == "" && otlp("ENDPOINT") != "" {
		kind = "otlp"
	}
	switch {
	case strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"), kind == "", kind == "none", kind == "prometheus" && signal == "METRICS":
		return "", nil
	case kind == "otlp" && otlp("PROTOCOL") != "" && otlp("PROTOCOL") != "http/protobuf":
		return "", errors.New("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf")
	case kind != "otlp" && kind != "console":
		return "", fmt.Errorf("OTEL_%s_EXPORTER must be otlp, console or none", signal)
	}
	return kind, nil
}
