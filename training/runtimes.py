"""Times each built-in net in Kibitz and in ONNX Runtime, in turns, on one thread and one picture at a time."""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
import onnxruntime

ROUNDS, RUNS = 7, 51


def in_kibitz(binary: Path, net: Path) -> float:
    report = subprocess.run([binary, "bench", "--model", net], check=True, capture_output=True, text=True).stdout
    return float(report.split()[0])


def in_onnx_runtime(net: Path) -> float:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(net, options, providers=["CPUExecutionProvider"])
    (given,) = session.get_inputs()
    picture = {given.name: np.full([1, *given.shape[1:]], 128, np.float32)}

    def once() -> float:
        started = time.perf_counter()
        session.run(None, picture)
        return 1000 * (time.perf_counter() - started)

    return statistics.median(once() for _ in range(RUNS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("nets", type=Path, nargs="+")
    arguments = parser.parse_args()
    for net in arguments.nets:
        rounds = [(in_kibitz(arguments.binary, net), in_onnx_runtime(net)) for _ in range(ROUNDS)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        print(f"{net.name}: {ours:.2f} ms in Tract, {ours / theirs:.2f} times ONNX Runtime's")


if __name__ == "__main__":
    main()
