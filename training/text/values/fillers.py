"""Harmless values, each a template of its own. `{noun}` and the like draw from WORDS; capitals capitalise."""

from training.text.values.sources import words

WORDS = {
    "noun": words(
        """user order item config client server cache token session request response handler event queue
        job task file path index schema model view route payload buffer stream record report
        invoice payment product cart message account profile image node graph table column batch
        worker policy role metric logger parser filter state result address name customer
        contact author owner member label theme widget layout build release bucket"""
    ),
    "verb": words(
        """get set load save parse build create update delete fetch render handle send read write check
        validate find merge sync init reset format convert resolve register process apply retry
        mark add remove"""
    ),
    "ext": words(
        "py py js ts tsx go rs java rb php cs cpp c h md json yaml yml toml csv txt sql sh html css log xml"
    ),
    "dir": words(
        "src lib app tests docs scripts config pkg internal cmd api utils components data build core assets"
    ),
    "owner": words(
        """facebook google microsoft apache torvalds sindresorhus pallets django rust-lang golang
        kubernetes vercel hashicorp tiangolo psf nodejs actions aws acme octo-org spf13
        mitsuhiko tj kennethreitz BurntSushi"""
    ),
}

FILLERS = {
    "ident": "<<{verb}_{noun}|{verb}_{word}|{word}{Word}|{verb}{Noun}|{noun}_{noun}|{noun}{Noun}|{noun}_id"
    "|{verb}{Noun}{Noun}|MAX_{NOUN}S|{noun}.{verb}>>",
    "class": "<<{Noun}|{Word}>><<{Noun}|{Noun}|Service|Controller|Manager|Factory|Error|Builder|Repository"
    "|Test|Provider>>",
    "file": "<<{noun}|{noun}s|{verb}_{noun}|{noun}-{noun}|{class}|test_{noun}|index|main|README"
    "|utils>>.{ext}",
    "path": "<<|||./|/opt/|/var/|~/|/usr/local/|../>>{dir}/<<|{dir}/|{noun}s/|{pkg}/>>{file}",
    "repo": "<<{owner}|{owner}|{pkg}|{handle}|{handle}>>/<<{pkg}|{pkg}|{noun}-{noun}|dotfiles>>",
    "url": "<<https://<<|www.|api.|docs.|app.>>{domain}<<|/{noun}s|/{noun}s/{n}|/v1/{noun}?id={num}"
    "|/{dir}/{file}>>"
    "|https://github.com/{repo}<<|/issues/{n}|/pull/{n}|.git>>|http://localhost:<<3000|8080|8000>>/{noun}s>>",
    "code": "<<{ident} = {ident}({noun})|return {noun}.{verb}()|const {noun} = await {ident}({noun}Id);"
    "|import {pkg}"
    "|if ({noun} == null) return;|from {noun}s import {class}|{noun} := New{class}(ctx)"
    "|{noun}s.map(x => x.id)"
    "|let mut {noun} = {class}::new();|assert len({noun}s) == {n}|raise {class}({noun})|new {class}({n})"
    "|SELECT * FROM {noun}s WHERE id = {n}|for {noun} in {noun}s:|self.{ident} = None"
    "|def {verb}_{noun}(self):>>",
    "cmd": "<<git <<status|pull --rebase|push origin main|log --oneline|diff HEAD~1"
    "|checkout -b fix/{noun}>>|make {verb}"
    "|npm <<test|run build|install {pkg}|ci>>|pip install {pkg}|pytest <<-x|{path}>>|cargo <<build|test"
    "|add {pkg}>>"
    "|docker <<compose up -d|build -t {noun} .>>|kubectl get pods -n {noun}|grep -rn {ident} {dir}/"
    "|cat {path}"
    "|go test ./...|curl -s {url}|ls -la {dir}|python {file}>>",
    "num": "{~%####|%#####|%######|%#######|%#########|%###-#####|202#-####|???-%###|?%######"
    "|1Z###??##########}",
    "amount": "<<$|$|€|£||>>{~%#|%#.##|%##.##|%,###.##|%.99|%##|%#,###|%###.00}",
    "time": "<<{hour}:{sixty}|{hour}:{sixty}|{hour}:{sixty}:{sixty}|{~%}<<am|pm| PM|:30 AM|:15pm>>>>",
    "version": "<<||v>>{~#.#.#|#.%#.#|%.#|%#.#.#|0.%#.#|%.#.#-rc%|%.#.#-beta.%}",
    "hash": "{~^^^^^^^|^^^^^^^|^^^^^^^^|^^^^^^^^^^^^}",
    "uuid": "{~^^^^^^^^-^^^^-4^^^-a^^^-^^^^^^^^^^^^}",
    "ip": "{~10.#.%#.%#|192.168.#.%#|172.1#.#.1##|%#.1##.%#.%|127.0.0.1}",
    "epoch": "{~1%########|17########|17###########|16########.###}",
    "stamp": "<<{iso}T{clock}<<Z|.{~###}Z|+00:00>>|{iso} {clock}<<|,{~###}|.{~######}>>"
    "|{month} {day} {clock}>>",
    "clock": "{hour}:{sixty}:{sixty}",
    "month": "<<Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec>>",
    "weekday": "<<Mon|Tue|Wed|Thu|Fri|Sat|Sun>>",
    "emoji": "<<👍|🙏|🎉|😅|😂|🚀|❤️|✅|🔥|👀|🤔|😊|🙌|:)|:D|;)|:+1:|:tada:>>",
    "status": "<<active|inactive|pending|Open|Closed|In Progress|Done|shipped|PAID|FAILED|Cancelled"
    "|Approved|On Hold"
    "|draft|true|false|N/A|High|Low|Won|Gold|Premium|Trial|yes|no|NULL>>",
    "colour": "<<{shade}|{shade}|{shade}|Red|Navy|Olive|Amber|Ivory|Coral|Black|White|Slate Gray"
    "|Forest Green|Rose Gold|teal|Sky Blue|Violet>>",
    "goods": "<<|{colour} |{Word} |{Word} |Large |Wireless |Organic |Classic |Steel |Deluxe "
    "|Cotton >><<Widget|Mouse|Desk Lamp|Chair|Hoodie"
    "|Coffee Mug|Notebook|Backpack|Green Tea|Keyboard|Olive Oil|Cable|Bolt|T-Shirt|Basil|Caesar Salad"
    "|Earl Grey|Monitor"
    "|Granny Smith|Allen Key|Mason Jar|Phillips Screwdriver|Cheddar|Gift Card|Water Bottle|Yoga Mat"
    "|Margherita>>",
    "dept": "<<Sales|Engineering|Finance|HR|Marketing|Legal|Support|Operations|R&D|IT|Customer Success"
    "|Human Resources"
    "|Accounts Payable|Quality Assurance|Platform|Research|Cardiology|Logistics|Design|Security>>",
    "job": "<<<<|Senior |Lead |Junior |Staff |Principal >><<Engineer|Analyst|Designer|Developer|Accountant"
    "|Consultant|Nurse"
    "|Product Manager|Data Scientist|Account Executive|Software Engineer>>|<<Director of|VP,"
    "|Head of>> {dept}|CEO|CTO|Intern"
    "|{trade}|{trade}|{trade}|{trade}|Teacher|Baker|Cook|Driver|Office Manager|Attorney at Law>>",
    "generic": "<<root|root|admin|www-data|runner|postgres|nobody|ubuntu|ec2-user|deploy|git|daemon|guest"
    "|test|user|mysql|nginx"
    "|jenkins|node|app|system|anonymous|oracle|redis|backup|Administrator|SYSTEM|svc_{noun}|{noun}-bot"
    "|hadoop|vagrant|ftp>>",
    "bot": "<<dependabot[bot]|renovate[bot]|github-actions[bot]|GitHub|Jenkins|CI Bot|Release Bot|codecov"
    "|pre-commit-ci[bot]>>",
    "change": "<<<<Fix|Add|Remove|Update|Refactor|Rename|Drop|Support|Improve|Document|Handle"
    "|Mark>> <<{noun} {noun}|{ident}|{class}"
    "|{tool} support|flaky {noun} test|empty {noun}s|typo in {file}>>|Bump {pkg} to {version}|<<fix|feat"
    "|chore>>({noun}): {verb} {noun}s"
    "|Migrate to {tool}|Release {version}>>",
    "remark": "<<can you take a look|looks good to me|thanks!|on it|the {noun} build is red again"
    "|did {tool} finish?|will do|lgtm"
    "|I pushed a fix for {ident}|any update on this?|Good morning|see {url}|Sure, one moment."
    "|merged {emoji}|brb|Please call back"
    "|Why does `{ident}` return null?|we should {verb} the {noun} first|Left at front desk"
    "|Works for me on {tool} {version}>>",
    "subject": "<<|RE: |Re: |FW: |Fwd: >><<{phrase}|{Word} {Word}|{Noun} {Noun}|{dept} Meeting"
    "|Q{~%} Budget Review|Invoice {num}|Lunch on Friday?|{change}"
    "|Weekly Status Report|{org} Agreement|Out of Office|Draft Term Sheet|Welcome Aboard|Action Required>>",
    "host": "<<{noun}|web|db|prod|ip-10-0|node|srv|{pkg}>><<-{n}|0{~%}|-{hash}|>>",
    "level": "<<INFO|INFO|DEBUG|WARN|WARNING|ERROR|info|error|notice|TRACE>>",
}
