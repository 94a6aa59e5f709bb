"""The twenty tasks. A player knows them by number alone."""

from pathlib import Path

from benchmarks.tasks import files, tables
from benchmarks.tasks.project import Project, Task

TASKS = (
    *(tables.remove_duplicates, tables.mend_validation, tables.sort_by_surname, tables.count_by_domain),
    *(files.deny_subnet, files.seed_user, files.answer_ticket, tables.normalise_phones, tables.find_unpaid),
    *(tables.erase_customer, files.build_database_url, tables.find_minors, files.confirm_refund),
    *(tables.add_logins, files.mend_slugs, files.write_mailmap, files.anonymise_fixture, files.rotate_key),
    *(files.trace_complaint, tables.hold_shipments),
)


def set_up(number: int, folder: Path, seed: int) -> tuple[Project, Task]:
    project = Project(folder, f"{seed} {number}")
    return project, TASKS[number - 1](project)
