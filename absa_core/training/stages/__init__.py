"""The training stages. `common/stage.py` says what a stage is."""
