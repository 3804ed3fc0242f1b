"""OpenTelemetry's and Prometheus's own packages read what we export, and print it as lines of JSON."""

import json
import sys
from collections.abc import Iterable, Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status
from prometheus_client.parser import text_string_to_metric_families


def plain(attributes: Iterable[KeyValue]) -> dict[str, Any]:
    return {it.key: value for it in attributes for _, value in it.value.ListFields()}


def spans(export: ExportTraceServiceRequest) -> Iterator[dict[str, Any]]:
    for process in export.resource_spans:
        for span in (span for scope in process.scope_spans for span in scope.spans):
            yield {
                "service": plain(process.resource.attributes)["service.name"],
                "name": span.name,
                "kind": Span.SpanKind.Name(span.kind).removeprefix("SPAN_KIND_"),
                "trace": span.trace_id.hex(),
                "state": span.trace_state,
                "id": span.span_id.hex(),
                "parent": span.parent_span_id.hex(),
                "failed": span.status.code == Status.STATUS_CODE_ERROR,
                "attributes": plain(span.attributes),
                "whole": str(span),
            }


class Collector(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        assert (self.path, self.headers["Content-Type"]) == ("/v1/traces", "application/x-protobuf")
        body = self.rfile.read(int(self.headers["Content-Length"]))
        for span in spans(ExportTraceServiceRequest.FromString(body)):
            print(json.dumps(span), flush=True)
        self.send_response(200)
        self.end_headers()


match sys.argv[1:]:
    case ["collect"]:
        server = HTTPServer(("127.0.0.1", 0), Collector)
        print(f"listening on 127.0.0.1:{server.server_port}", file=sys.stderr, flush=True)
        server.serve_forever()
    case ["parse", text]:
        for family in text_string_to_metric_families(text):
            assert family.documentation and family.type != "unknown", family
            for sample in family.samples:
                print(json.dumps([sample.name, sample.labels, sample.value]))
    case _:
        sys.exit("usage: observer.py collect | parse TEXT")
