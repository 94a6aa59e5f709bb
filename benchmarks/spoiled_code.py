"""Whether a full vault spoils source code: masks customers and config files, then code in that project."""

import argparse
import csv
import gzip
import io
import json
import os
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.customer_tables import LOCALES, customers
from benchmarks.tables import show
from pii.core.session.sessions import Sessions


def fill(sessions: Sessions, project: Path, people: int, configs: list[Path]) -> None:
    session = sessions.one_off(str(project))
    for seed in range(people // 1000):
        table, text = customers(seed, 1000, LOCALES[seed % len(LOCALES)]), io.StringIO()
        csv.writer(text).writerows([table.labels.values(), *table.rows])
        session.mask_text(text.getvalue())
    for config in configs:
        session.mask_text(config.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("code", help="gzipped JSON Lines with `lang` and `text`")
    parser.add_argument("configs", nargs="*", type=Path, help="such as compose files")
    parser.add_argument("--people", type=int, default=20_000)
    parser.add_argument("--part", type=int, nargs=2, default=(0, 1), metavar=("FIRST", "STEP"))
    parser.add_argument("--home", help="keeps the vault between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(options.home or temporary)
        os.environ.update(HOME=str(home), PII_CONFIG=str(home / "config.toml"))
        (home / "config.toml").write_text('detector = "rules"\n')
        fill(sessions := Sessions(), home, options.people, options.configs)
        session, sizes, added, seconds = sessions.one_off(str(home)), Counter[str](), Counter[str](), 0.0
        for line in gzip.decompress(Path(options.code).read_bytes()).splitlines()[
            options.part[0] :: options.part[1]
        ]:
            language, text = (json.loads(line)[key] for key in ("lang", "text"))
            started = time.process_time()
            [known] = session.storage.finder.known([text], session.policy, session.project)
            seconds += time.process_time() - started
            sizes[language] += len(text)
            [detected] = session.detect([text]) if known else [[]]
            for start, end, category, *_ in known:
                if not any(span.start <= start and end <= span.end for span in detected):
                    added[language] += 1
                    print(
                        language, category, repr(text[start:end]), repr(text[max(start - 40, 0) : end + 30])
                    )
        show(
            ["Language", "KB", "More masks than with an empty vault"],
            ([it, str(sizes[it] >> 10), str(added[it])] for it in sizes),
        )
        held = sum(session.stores.vault.counts().values())
        print(f"\n{held} values; {1e9 * seconds / sizes.total():.0f} ms for each MB")
        sessions.close()


if __name__ == "__main__":
    main()
