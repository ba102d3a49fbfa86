"""Records the program's `steps`, as they stand at the end."""

import json


def run(text, filename, namespace, out):
    global finish

    def finish():
        out.write(json.dumps(namespace.get("steps")).encode())

    exec(compile(text, filename, "exec"), namespace)
