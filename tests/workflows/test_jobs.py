"""Whose list a job is on, and what a restart leaves of it."""

import subprocess
import sys
import threading

import pytest

from sanso.workflows.jobs import JobList, Origin


def test_a_job_is_only_on_its_user_s_list():
    jobs = JobList()
    job = jobs.start("Evaluate", lambda _progress: None, origin=Origin("ann"))
    assert job.wait(30)
    assert (jobs.listed("ann"), jobs.listed("bo"), jobs.listed("")) == ([job], [], [])


@pytest.mark.slow
def test_a_restart_tells_its_user_once_what_it_stopped():
    dashboard = """
import threading
from sanso.workflows.jobs import JOBS, Origin
began = threading.Event()
JOBS.start("Done", lambda _progress: None, origin=Origin("ann")).wait()
JOBS.start("Evaluate", lambda _progress: (began.set(), threading.Event().wait()), origin=Origin("ann"))
began.wait()
"""
    subprocess.run([sys.executable, "-c", dashboard], check=True)
    assert JobList().listed("bo") == []
    (job,) = JobList().listed("ann")
    assert (job.title, "Sanso was restarted while this ran" in str(job.error)) == ("Evaluate", True)
    assert JobList().listed("ann") == []


def test_another_dashboard_s_running_job_is_not_called_stopped():
    began, end = threading.Event(), threading.Event()
    job = JobList().start("Evaluate", lambda _progress: (began.set(), end.wait()), origin=Origin(""))
    assert began.wait(30)
    assert JobList().listed("") == []
    end.set()
    assert job.wait(30)
