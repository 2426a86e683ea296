"""The logic of the recipe stages. steps/pipeline.sh orders them and starts their jobs."""
