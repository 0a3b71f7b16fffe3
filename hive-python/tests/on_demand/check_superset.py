"""Queries Hive through Superset's REST API, in a Python that has Superset installed.

Install the wheel, pytest, `apache-superset==6.1.0`, `flask-caching==2.3.1`, `cachetools`, `pyhive`,
`thrift` and `adbc-driver-manager`. Then run pytest in a loopback-only network namespace, with the
path of the built `lab-service` in `LAB_SERVICE`.
"""

import os
import socket

from lab import python
from test_sqlalchemy import address

SETTINGS = """
SECRET_KEY = "for this check alone, and long enough for Superset to accept"
WTF_CSRF_ENABLED = TALISMAN_ENABLED = False
"""
SESSION = """
    from flask_appbuilder import Model
    from superset.app import create_app

    app = create_app()
    with app.app_context():
        from superset import appbuilder, db, security_manager

        Model.metadata.create_all(db.engine)
        appbuilder.add_permissions(update_perms=True)
        security_manager.sync_role_definitions()
        admin = security_manager.find_role("Admin")
        security_manager.add_user("ana", "Ana", "A", "ana@example.com", admin, "secret")
    client = app.test_client()
    sign_in = {"username": "ana", "password": "secret", "provider": "db"}
    token = client.post("/api/v1/security/login", json=sign_in).json["access_token"]

    def ask(path, **body):
        headers = {"Authorization": f"Bearer {token}"}
        method = "POST" if body else "GET"
        reply = client.open(f"/api/v1/{path}", method=method, json=body or None, headers=headers)
        assert reply.status_code < 300, reply.text
        return reply.json

    database = ask("database/", database_name="hive", sqlalchemy_uri=sys.argv[1])["id"]
    tables = ask(f"database/{database}/tables/?q=(schema_name:default)")["result"]
    assert "numbers" in [table["value"] for table in tables]
    sql = "SELECT id, '100%' AS text FROM numbers WHERE id % 10000 = 7"
    rows = ask("sqllab/execute/", database_id=database, schema="default", sql=sql)["data"]
    assert rows == [{"id": 7, "text": "100%"}, {"id": 10007, "text": "100%"}], rows
    print("done")
"""


def test_sql_lab_lists_tables_and_runs_a_query(lab, tmp_path):
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    (tmp_path / "settings.py").write_text(SETTINGS)
    environment = {
        **os.environ,
        "HOME": str(tmp_path),
        "SUPERSET_CONFIG_PATH": str(tmp_path / "settings.py"),
        "SCARF_ANALYTICS": "false",
    }
    printed, errors = python(SESSION, address(lab.url), env=environment).communicate(timeout=600)
    assert "done" in printed.splitlines(), errors
