"""A notebook's use of the real MLflow. It runs apart, as MLflow's state is process-wide."""

import subprocess
import sys

from .servers import ROOT, clean_environment


def run_cell(name, tracking_uri, experiment):
    """Run a function of notebook_cells.py, and give the id of the run that it made."""
    command = [sys.executable, "-m", "tests.support.notebook_cells", name, experiment]
    environment = clean_environment(MLFLOW_TRACKING_URI=tracking_uri)
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()[-1]
