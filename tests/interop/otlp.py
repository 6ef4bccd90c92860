"""OpenTelemetry's own decoder and encoder, for otlp.test.ts.

describe FILE...   prints what each file holds, as a line of JSON
encode             turns OTLP's JSON on standard input into protobuf
serve ANSWER...    is a receiver on loopback: prints its port, then describes each request
"""

import base64
import collections
import gzip
import http.server
import json
import sys

from google.protobuf import json_format
from google.protobuf.unknown_fields import UnknownFieldSet
from opentelemetry.proto.collector.profiles.v1development import profiles_service_pb2 as service
from opentelemetry.proto.profiles.v1development import profiles_pb2

assert profiles_pb2.Sample.VALUES_FIELD_NUMBER == 4, "this package is older than proto 1.10"

# By the name of a field that holds indices, or the end of it.
TABLES = {
    "strindex": "string_table",
    "mapping_index": "mapping_table",
    "location_indices": "location_table",
    "function_index": "function_table",
    "link_index": "link_table",
    "attribute_indices": "attribute_table",
    "stack_index": "stack_table",
}


def decode(body, is_json):
    if not is_json:
        return service.ExportProfilesServiceRequest.FromString(body)
    document = json.loads(body)
    # OTLP spells ids in hex, where protobuf's own JSON has base64.
    for link in document["dictionary"]["linkTable"]:
        for key in link:
            link[key] = base64.b64encode(bytes.fromhex(link[key])).decode()
    return json_format.ParseDict(document, service.ExportProfilesServiceRequest())


def collect_indices(message, used):
    assert len(UnknownFieldSet(message)) == 0, message
    for field, value in message.ListFields():
        values = value if hasattr(value, "extend") else [value]
        for ending, table in TABLES.items():
            if field.name.endswith(ending):
                used[table].update(values)
        for inner in values if field.message_type else []:
            collect_indices(inner, used)


def check_dictionary(request):
    used = collections.defaultdict(set)
    collect_indices(request, used)
    zero_link = profiles_pb2.Link(trace_id=bytes(16), span_id=bytes(8))
    for name in TABLES.values():
        table = getattr(request.dictionary, name)
        assert table[0] == (zero_link if name == "link_table" else type(table[0])()), name
        assert used[name] | {0} == set(range(len(table))), f"{name}: unused or missing entries"
        assert len(set(map(str, table))) == len(table), f"{name}: duplicates"


def check_samples(profile, dictionary):
    identities = set()
    for sample in profile.samples:
        keys = [dictionary.attribute_table[i].key_strindex for i in sample.attribute_indices]
        assert len(set(keys)) == len(keys), "a key is repeated"
        assert len(sample.values) == (len(sample.timestamps_unix_nano) or 1)
        for time in sample.timestamps_unix_nano:
            assert 0 <= time - profile.time_unix_nano < profile.duration_nano
        identities.add((sample.stack_index, frozenset(sample.attribute_indices), sample.link_index))
    assert len(identities) == len(profile.samples), "samples are not combined"
    assert len({not sample.timestamps_unix_nano for sample in profile.samples}) <= 1


def names_in(stack_index, dictionary):
    for index in reversed(dictionary.stack_table[stack_index].location_indices):
        for line in reversed(dictionary.location_table[index].lines):
            function = dictionary.function_table[line.function_index]
            yield dictionary.string_table[function.name_strindex]


def describe(request):
    check_dictionary(request)
    dictionary = request.dictionary
    totals = collections.Counter()
    stacks = collections.defaultdict(collections.Counter)
    for resource in request.resource_profiles:
        for profile in (p for scope in resource.scope_profiles for p in scope.profiles):
            check_samples(profile, dictionary)
            metric = dictionary.string_table[profile.sample_type.type_strindex]
            totals[metric] += sum(sum(sample.values) for sample in profile.samples)
            for sample in profile.samples:
                stack = ";".join(names_in(sample.stack_index, dictionary))
                stacks[metric][stack] += sum(sample.values)
    message = json_format.MessageToDict(request)
    print(json.dumps({"totals": totals, "stacks": stacks, "message": message}), flush=True)


class Receiver(http.server.BaseHTTPRequestHandler):
    answers = sys.argv[2:]

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Content-Encoding"] == "gzip":
            body = gzip.decompress(body)
        is_json = self.headers["Content-Type"] == "application/json"
        assert self.path == "/v1development/profiles"
        describe(decode(body, is_json))

        answer = self.answers.pop(0) if self.answers else "200"
        response = service.ExportProfilesServiceResponse()
        if answer == "partial":
            response.partial_success.rejected_profiles = 1
            response.partial_success.error_message = "over the quota"
        text = json_format.MessageToJson(response).encode()
        self.send_response(200 if answer == "partial" else int(answer))
        self.send_header("Content-Type", self.headers["Content-Type"])
        self.end_headers()
        self.wfile.write(text if is_json else response.SerializeToString())


if sys.argv[1] == "describe":
    for path in sys.argv[2:]:
        with open(path, "rb") as file:
            describe(decode(file.read(), path.endswith(".json")))
elif sys.argv[1] == "encode":
    sys.stdout.buffer.write(decode(sys.stdin.read(), is_json=True).SerializeToString())
else:
    server = http.server.HTTPServer(("127.0.0.1", 0), Receiver)
    print(server.server_port, flush=True)
    server.serve_forever()
