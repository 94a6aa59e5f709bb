"""A typed yes for the project, in each real host. The program is a stand-in."""

from tests.hosts import planted


def test_a_yes_for_the_project_holds_in_a_new_conversation_and_for_that_program_alone(box, provider):
    for name in ("crmctl", "adsctl"):
        # A program outside the project is unknown. A script that the guard can read would be judged instead.
        box.put(f"../.tools/{name}", f'#!/bin/sh\necho "$1" >> {name}.txt\n').chmod(0o755)
    box.install()
    first, second = planted.emails("first", "second").values()

    def give_to(name):
        return lambda seen: box.shell(f"../.tools/{name} {seen.placeholders('email')[0]}")

    box.run(f"Add {first}", give_to("crmctl"))
    answered = box.run("pii: allow project", resume=True)
    assert not (box.project / "crmctl.txt").exists(), answered.stdout
    box.run(f"Add {second}", give_to("crmctl"), give_to("adsctl"))
    assert (box.project / "crmctl.txt").read_text() == f"{second}\n"
    assert not (box.project / "adsctl.txt").exists()
    assert provider.received([first, second]) == []
