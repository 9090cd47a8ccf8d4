"""The networks: in torch for training, and as ONNX graphs for scoring."""
