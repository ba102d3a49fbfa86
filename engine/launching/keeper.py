"""A process that stands over the program, holds it to its limits, and leaves nothing of it behind.

It stands apart from Neuronscope, which may be killed, and from the program, which may hang. The job is the
first line of its input. A further line asks for a stop, and the end of the input means that nobody waits.
It answers with a line of JSON, and then the record.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

LOOK_SECONDS = 0.05
SECONDS_TO_HEED, SECONDS_TO_WRITE = 2, 10  # for a stopped program to begin on its record, and to finish it
KEPT_BYTES = 50_000  # of each end of the output


class Output:
    def __init__(self) -> None:
        self.head, self.tail, self.size, self.lines = b"", b"", 0, 0

    def read(self, stream: IO[bytes]) -> None:
        while chunk := stream.read(2**16):
            room = KEPT_BYTES - len(self.head)
            self.head += chunk[:room]
            self.tail = (self.tail + chunk[room:])[-KEPT_BYTES:]
            self.size += len(chunk)
            self.lines += chunk.count(b"\n")

    def text(self) -> str:
        gap = "\n…\n".encode() if self.size > 2 * KEPT_BYTES else b""
        return (self.head + gap + self.tail).decode(errors="replace").replace("\r\n", "\n")


class Keeper:
    def __init__(self, job: dict[str, Any], folder: Path) -> None:
        self.job, self.folder, self.limits = job, folder, job["limits"]
        self.megabytes = min(self.limits["megabytes"], psutil.virtual_memory().total // 2**21)
        self.output = Output()
        self.family: set[psutil.Process] = set()
        self.consoles = set(psutil.Process().children())  # Windows starts one for this process
        self.is_asked_to_stop = self.is_abandoned = False
        self.start = time.monotonic()

    def listen(self) -> None:
        while os.read(0, 4096):
            self.is_asked_to_stop = True
        self.is_abandoned = True

    def run(self) -> dict[str, Any]:
        (self.folder / "job").write_text(json.dumps(self.job))
        try:
            host = subprocess.Popen(
                [*self.job["command"], str(self.folder)],
                bufsize=0,
                cwd=Path(self.job["path"]).parent,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        except OSError:
            return {"began": False, "ending": {"kind": "died"}}
        reader = threading.Thread(target=self.output.read, args=[host.stdout], daemon=True)
        reader.start()
        threading.Thread(target=self.listen, daemon=True).start()
        try:
            reason = self.watch(host)
        finally:
            self.kill_all()
        ending: dict[str, Any] = {"kind": "died", "detail": str(host.wait())}
        reader.join(1)
        with suppress(OSError, ValueError):
            ending = json.loads((self.folder / "ending").read_bytes())
        if reason and ending["kind"] in ("stopped", "died"):
            ending |= {"kind": reason[0], "detail": reason[1]}
        return {"began": (self.folder / "record").exists(), "ending": ending, "output": self.output.text()}

    def watch(self, host: subprocess.Popen[bytes]) -> tuple[str, str] | None:
        """Until the program ends, or has had its time to. Gives the reason, if it was told to stop."""
        reason, asked_at = None, float("inf")
        while not self.is_abandoned and time.monotonic() < asked_at + self.grace():
            with suppress(subprocess.TimeoutExpired):
                host.wait(LOOK_SECONDS)
                break
            megabytes = self.measure()
            if not reason and (reason := self.reason_to_stop(megabytes)):
                asked_at = time.monotonic()
                (self.folder / "stop").touch()
                if sys.platform != "win32":
                    host.send_signal(signal.SIGINT)  # reaches into a long calculation too
            if megabytes > 1.5 * self.megabytes or len(self.family) > 4 * self.limits["processes"]:
                break
        return reason

    def grace(self) -> float:
        return SECONDS_TO_WRITE if (self.folder / "ending").exists() else SECONDS_TO_HEED

    def measure(self) -> float:
        """Finds the program's processes, and gives their memory in MB."""
        found = {*psutil.Process().children(recursive=True), *self.family} - self.consoles
        self.family, size = set(), 0
        for process in found:
            with suppress(psutil.Error):
                if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    self.family.add(process)
                    size += process.memory_info().rss
        return size / 2**20

    def reason_to_stop(self, megabytes: float) -> tuple[str, str] | None:
        limits, output = self.limits, self.output
        if self.is_asked_to_stop:
            return "stopped", ""
        if len(self.family) - 1 > limits["processes"]:
            return "processes", str(limits["processes"])
        if megabytes > self.megabytes:
            return "memory", f"{self.megabytes:,}"
        if output.lines > limits["printed_lines"] or output.size > limits["printed_bytes"]:
            return "output", ""
        if time.monotonic() - self.start > limits["seconds"]:
            return "time", f"{limits['seconds']:g}"
        return None

    def kill_all(self) -> None:
        """Again and again, since one may have started another meanwhile."""
        for _attempt in range(100):
            self.measure()
            if not self.family:
                return
            for process in self.family:
                with suppress(psutil.Error):
                    process.kill()
            time.sleep(0.01)


def adopt_descendants() -> None:
    """Has the system keep hold of a process whose parent is gone. On macOS, the process group must do."""
    if sys.platform == "linux":
        set_child_subreaper = 36
        ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0)
    elif sys.platform == "win32":
        # A job object, which ends all of its processes when this one ends.
        kernel, extended_limits, kill_on_close = ctypes.windll.kernel32, 9, 0x2000
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = (ctypes.c_uint32 * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags come fifth
        limits[4] = kill_on_close
        kernel.SetInformationJobObject(job, extended_limits, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))


def main() -> None:
    adopt_descendants()
    job = json.loads(sys.stdin.buffer.readline())
    try:
        with tempfile.TemporaryDirectory(prefix="neuronscope-", ignore_cleanup_errors=True) as name:
            told = Keeper(job, Path(name)).run()
            record = Path(name, "record").read_bytes() if told["began"] else b""
        sys.stdout.buffer.writelines([json.dumps(told).encode(), b"\n", record])
        sys.stdout.flush()
    finally:
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)  # the group that this process leads


if __name__ == "__main__":
    main()
