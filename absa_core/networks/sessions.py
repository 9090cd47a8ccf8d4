"""Open a graph in ONNX Runtime. A call uses one core, and many may run at once."""

import onnxruntime

onnxruntime.disable_telemetry_events()


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A plan of memory is kept for each shape of input, and ours have thousands of shapes.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
