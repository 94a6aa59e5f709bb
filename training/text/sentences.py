"""Labelled sentences from the files templates/LANGUAGE/TOPIC.txt.

`python -m training.text.sentences DATA [LANGUAGE] [TOPIC]` checks the templates and prints samples.
"""

import argparse
from collections.abc import Collection, Iterator
from pathlib import Path
from random import Random

from training.rows import Row
from training.text.slots import SLOTS, Scene
from training.text.template import Template, marked, parse, slot_names

TEMPLATES = Path(__file__).with_name("templates")
NO_LANGUAGE = "zxx"


def read(file: Path) -> list[Template]:
    templates, faults = [], []
    for number, line in enumerate(file.read_text(encoding="utf-8").split("\n"), 1):
        if not line.strip() or line.startswith("## "):
            continue
        try:
            templates.append(parse(line))
            if unknown := slot_names(templates[-1]) - SLOTS:
                raise ValueError(f"there is no slot {{{min(unknown)}}}: write \\{{ for a plain brace")
        except ValueError as error:
            faults.append(f"{file}:{number}: {error}")
    if faults:
        raise ValueError("\n".join(faults))
    return templates


def rows(rng: Random, data: Path, languages: Collection[str] | None = None) -> Iterator[Row]:
    """Endless rows, each template of `languages` as likely as any other. None means all foreign ones."""
    templates = [
        (file.parent.name, template)
        for file in sorted(TEMPLATES.glob("*/*.txt"))
        if (
            file.parent.name not in ("en", NO_LANGUAGE)
            if languages is None
            else file.parent.name in languages
        )
        for template in read(file)
    ]
    if not templates:
        raise ValueError(f"{TEMPLATES} has no templates for {languages or 'languages other than English'}")
    while True:
        language, template = rng.choice(templates)
        yield Scene(rng, data, language).fill(template)


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the templates and print samples.")
    parser.add_argument("data", type=Path, help="the folder with given_names.tsv.gz and the other lists")
    parser.add_argument("language", nargs="?", default="*")
    parser.add_argument("topic", nargs="?", default="*")
    parser.add_argument("--samples", type=int, default=5, help="for each file")
    options, rng, faults = parser.parse_args(), Random(), []
    for file in sorted(TEMPLATES.glob(f"{options.language}/{options.topic}.txt")):
        try:
            templates = read(file)
        except ValueError as error:
            faults.append(str(error))
            continue
        print(f"## {file.relative_to(TEMPLATES)}: {len(templates)} templates")
        for template in rng.sample(templates, min(options.samples, len(templates))):
            print(marked(Scene(rng, options.data, file.parent.name).fill(template)))
    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    main()
