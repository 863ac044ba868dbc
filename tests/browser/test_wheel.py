"""The main job from a wheel, installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv

from tests.support import servers


def install(folder):
    """A new environment that holds only Sanso, and borrows this one's libraries."""
    source, environment = folder / "source", folder / "environment"
    shutil.copytree(servers.ROOT, source, ignore=shutil.ignore_patterns(".git", ".venv", ".*cache", "build"))
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, source], check=True)
    shutil.rmtree(source)
    venv.create(environment, symlinks=os.name != "nt")
    scripts = environment / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([*pip, "--python", environment, "install", "--no-deps", *folder.glob("*.whl")], check=True)
    packages = next(environment.rglob("site-packages"))
    assert {path.name.split("-")[0] for path in packages.iterdir()} == {"sanso"}
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return scripts


def test_the_main_job_runs_from_the_wheel(tmp_path, home, store, provider, new_tab):
    scripts = install(tmp_path)
    settings = {"PYTHONPATH": "", "OPENAI_BASE_URL": provider.url, "SANSO_MODEL": "openai:/scripted"}

    def run(program, *arguments):
        environment = servers.clean_environment(SANSO_HOME=str(home), **settings)
        return subprocess.check_output([scripts / program, *arguments], cwd=home, env=environment, text=True)

    (home / "works.csv").write_text("title,text\nDawn,The sun rose.\nDusk,The sun set.\n")
    (home / "pages.py").write_text("raise RuntimeError('a file of the user, which Sanso must not import')")
    run_id = run("sanso", "import", "works", "works.csv", "--experiment", "e", "--name", "n").strip()
    judged = json.loads(run("sanso", "judge", run_id, "--rubric", "first-episode-ja", "--json"))
    assert judged["calls"] == 28
    assert (
        run("python", "-c", f"import sanso; print(len(sanso.scores('{judged['run_id']}')))").strip() == "32"
    )

    server = servers.dashboard(home, [scripts / "sanso"], **settings)
    try:
        tab = new_tab(server.url).open(f"tune?run={run_id}")
        tab.fill("筋の通り方", "ALWAYS 5").sees("of 2 scores, 2 went up")
        assert "URL: http://127.0.0.1:" in server.log.read_text()  # the packaged settings were found
    finally:
        server.stop()
