"""A notebook's use of the real MLflow. It runs apart, as MLflow's state is process-wide."""

import subprocess
import sys

from .servers import ROOT, clean_environment


def run_cell(name, tracking_uri, experiment):
    """Run a function of notebook_cells.py, and give the id of the run that it made."""
    return run_module("notebook_cells", name, experiment, MLFLOW_TRACKING_URI=tracking_uri)


def run_module(module, *arguments, **settings):
    """The last word that it prints."""
    command = [sys.executable, "-m", f"tests.support.{module}", *arguments]
    environment = clean_environment(**settings)
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()[-1]
