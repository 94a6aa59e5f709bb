"""Phone and account numbers."""

from random import Random

from training.text.values.countries import COUNTRIES
from training.text.values.sources import faker, shaped

_PHONES = (
    "(%##) %##-####|%##-%##-####|%##.%##.####|%## %## ####|+1 %## %## ####|+1-%##-%##-####"
    "|%#########|%##-####|07### ######|020 #### ####|+44 7### ######|+%# %## ### ###|+%#%#########"
    "|0% ## ## ## ##|0%## #######|%## ### ###"
)
_ACCOUNTS = (
    "########|#########|##########|############|###-##-####|#### #### #### ####"
    "|####-####-####-####|?########|??#######|??######?|########?|???-#######|##-#######"
    "|###.###.###-##|### ### ####|???#########|####-######|?###-####-####|## ## ## ### ###"
    "|##-##-## ########|######-####|??## #### #### #### #### ##|###########|??-##-#####"
)


def phone(rng: Random, language: str) -> str:
    locales = [c.locale for c in COUNTRIES if c.language == language and c.locale and language != "en"]
    if locales and rng.random() < 0.8:
        return str(faker(rng, rng.choice(locales)).phone_number()).strip()
    return shaped(rng, rng.choice(_PHONES.split("|")))


def account(rng: Random) -> str:
    return shaped(rng, rng.choice(_ACCOUNTS.split("|")))
