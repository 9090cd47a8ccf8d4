# Deployments for a team's own Prefect server and workers. `absa serve` does not need this file.
#
# Install absa on the workers, set these three variables, and run `prefect deploy --all`:
#   ABSA_WORK_POOL   a work pool of type `process`
#   ABSA_WORKSPACE   the workspace, as the workers see it
#   ABSA_PROJECT     absa.yaml, as the workers see it
# Give the workers MLFLOW_TRACKING_URI to use the team's MLflow server.
name: absa

pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ $ABSA_WORKSPACE }}"

definitions:
  work_pool: &work_pool
    name: "{{ $ABSA_WORK_POOL }}"
    job_variables:
      env:
        ABSA_WORKSPACE: "{{ $ABSA_WORKSPACE }}"
        DO_NOT_TRACK: "true"

deployments:
  - name: nightly
    entrypoint: absa_pipeline.flows.scheduled.score
    parameters: { project: "{{ $ABSA_PROJECT }}" }
    schedules: [{ cron: "0 2 * * *", timezone: UTC }]
    work_pool: *work_pool
  - name: weekly
    entrypoint: absa_pipeline.flows.scheduled.retrain
    parameters: { project: "{{ $ABSA_PROJECT }}" }
    schedules: [{ cron: "0 4 * * 0", timezone: UTC }]
    work_pool: *work_pool
  - name: by-hand
    entrypoint: absa_pipeline.flows.run.run
    work_pool: *work_pool
  - name: by-hand
    entrypoint: absa_pipeline.flows.train.train
    work_pool: *work_pool
  - name: by-hand
    entrypoint: absa_pipeline.flows.analyze.analyze
    work_pool: *work_pool
  - name: by-hand
    entrypoint: absa_pipeline.flows.evaluate.evaluate
    work_pool: *work_pool
