"""Templates of log lines, listings and file names. Each is one line, which a text repeats."""

_WHO = "<<{login}|{login}|{user}|{generic}|{generic}>>"
_SYSLOG = "{month} {day} {clock} {host}"
_PID = "{~%##|%###|%####}"
_DOCUMENT = (
    "<<invoice|Invoice|CV|Resume|resume|contract|offer_letter|payslip|Passport|W2|scan|notes|review|NDA"
    "|Lebenslauf"
    "|photo|report|timesheet|1on1|Tax Return|lab-results>>"
)
_EXTENSION = ".<<pdf|pdf|docx|xlsx|jpg|png|txt|md|eml|csv|zip>>"
_TAIL = "<<|||_{year}|-final|_v{~%}| ({~%})|_{iso}|_signed>>"
_FILE = (
    f"<<{_DOCUMENT}<<_|-| - >>{{file_person}}{_TAIL}{_EXTENSION}|{{file_person}}<<|_{_DOCUMENT}"
    f"|-{_DOCUMENT}>>{_TAIL}{_EXTENSION}"
    f"|{{iso}} <<{_DOCUMENT} {{full}}|{{last_first}}>>{_EXTENSION}|{_DOCUMENT}<<_|->><<{{Noun}}_{{Noun}}"
    f"|{{noun}}-{{noun}}|{{num}}|Template"
    f"|Final_Draft|{{pkg}}|{{month}}_{{year}}>>{_TAIL}{_EXTENSION}|{{Noun}}_{{Noun}}{_TAIL}{_EXTENSION}"
    f"|{{file}}|{{file}}|{{file}}"
    "|IMG_{~####}.jpg|{pkg}-{version}.tar.gz>>"
)
_OWNER = (
    "<<{login1} {login1}|{login1}  staff|{generic1} {generic1}|{generic1} {generic1}|root  wheel|1000 1000>>"
)

LOG_LINES = (
    f"{_SYSLOG} sshd[{_PID}]: <<Accepted publickey for|Failed password for|Failed password for invalid user"
    f"|Invalid user>> {_WHO} from {{ip}} port {_PID} ssh2",
    f"{_SYSLOG} <<sshd|CRON|su>>[{_PID}]: pam_unix(sshd:session): session <<opened"
    f"|closed>> for user {_WHO}<<| by (uid=0)>>",
    f"{_SYSLOG} sudo: {_WHO} : TTY=pts/{{n}} ; PWD=/{{dir}} ; USER=root ; COMMAND={{cmd}}",
    f"{_SYSLOG} kernel: [{{size}}.{{~######}}] <<usb {{n}}-1: new device number {{n}}"
    f"|Out of memory: Killed process {_PID} ({{pkg}})"
    "|eth0: Link is Up 1000 Mbps Full Duplex|CPU{n}: Core temperature above threshold"
    "|ARPT: {epoch}: wl0: Roamed>>",
    f"{_SYSLOG} systemd[1]: <<Started|Stopping|Reached target>> <<{{Noun}} {{Noun}} Service"
    f"|Session {{n}} of user {_WHO}|{{tool}} Daemon>>.",
    '{ip} - <<-|-|-|{login}>> [{day}/{month}/{year}:{clock} +0000] "<<GET|POST>> /<<{noun}s/{num}'
    '|{dir}/{file}|api/v1/{noun}s>> HTTP/1.1" '
    '<<200|404|302|500>> {size}<<| "-" "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/{n}.0">>',
    f"{{stamp}} {{level}} <<[{{noun}}] |{{class}}: |>><<User {_WHO} logged <<in|out>>"
    f"|login failed for {_WHO}|password reset for '{_WHO}'"
    f"|user={_WHO} action={{verb}} id={{num}}|{{noun}} {{num}} updated by {_WHO}>>",
    "{stamp} {level} <<Sent {noun} to {full}|Order {num} placed by {full}"
    "|Created customer '{full}' (id={size})|Shipping to {address}"
    '|SMS sent to {phone}|Could not geocode "{address}"|Duplicate contact: {last_first}'
    "|charged account {account}|Assigned to {person}>>",
    "{stamp} {level} <<[main] |[{noun}-{n}] |>><<{class}|org.apache.{pkg}.{class}|{pkg}.{noun}>><<:"
    "| ->> <<{Verb} {noun} {num} took {size} ms"
    "|Connected to {tool} at {ip}:{~%###}|Starting {tool} {version}|offset={epoch} partition={n}"
    "|{size} {noun}s in {n} batches|session 0x{hash}{hash} expired"
    "|Received block blk_{~-%##################|%##################} of size {size} from /{ip}"
    "|attempt_{epoch}_{~####}_m_{~######}_0 is done>>",
    "<<-|>> {epoch} {~20##.0#.1#} {~R##-M#-N#-C:J##-U##|dn%##|node-%##} {stamp} <<RAS KERNEL|APP"
    "|unix.hw>> {level} {n} {noun} <<errors corrected|interrupts>>",
    "{~0#1###} {~######} {n} {level} {pkg}.{class}: {Noun}Responder {n} for {noun} {num} terminating",
    "{~0#-1#} {clock}.{~###}  {~%###}  {~%###} <<D|I|W|E>> {class}: {ident}=<<{epoch}|{size}"
    "|false>>, uid={~10###}, flags=0x{~^^}",
    "{~202#0#1#}-{clock}:{~###}\\|{Noun}_{class}\\|{~%#######}\\|{ident} {epoch}##{size}##{size}",
    '{"ts":{epoch},"level":"{level}","msg":"{verb} {noun}","<<trace_id":"{uuid}|user":"{user}'
    '|user":"{generic}|service":"{pkg}>>","ms":{size}}',
    '<<\\tat {pkg}.{noun}.{class}.{verb}({class}.java:{n})|  File "{path}", line {n}, in {ident}'
    "|    at {class}.{verb} ({path}:{n}:{n})>>",
    "<<PASSED|FAILED|ok|✓|--- PASS:>> <<{path}::test_{verb}_{noun}|Test{class}"
    "|{verb}s the {noun}>> ({~#.##}s)",
    "{size} {size} {size} {n} {~%#.#} {epoch}",
)

LISTING_LINES = (
    *(
        f"<<-rw-r--r--|-rw-r--r--|-rwxr-xr-x|-rw------->> <<1| 1>> {_OWNER} <<"
        f"|  >>{{size}} {{month}} <<{{day}}| {{~%}}>> <<{{hour}}:{{sixty}}| {{year}}>> {_FILE}",
    )
    * 3,
    f"drwxr-xr-x {{n}} {_OWNER} 4096 {{month}} {{day}} {{hour}}:{{sixty}} <<{{dir}}|{{pkg}}|.|..>>",
    f"{_WHO}  {_PID}  {{~#.#}}  {{~#.#}} {{size}} {{size}} <<?|pts/0>>  <<Ss|S|R+"
    f"|Sl>>  {{hour}}:{{sixty}}  0:{{sixty}} <<{{cmd}}|/usr/bin/{{pkg}}>>",
    f"<<├── |│   ├── |│   └── |└── >>{_FILE}",
    _FILE,
    f"<<./|{{dir}}/|Documents/|clients/|uploads/{{year}}/|s3://{{pkg}}/|?? | M |\\tmodified:   |{{n}}K\\t"
    f"|Attachment: |  inflating: >>{_FILE}",
    f"{{date}}  {{time}}    {{~%#,###|%##,###}} {_FILE}",
    "<</home/|/Users/|C:/Users/>><<{login}|{login}|{generic}>>/<<{dir}|Desktop|Downloads|.config"
    "|projects>>/{file}",
    "<<{login1}:x:10{sixty}:100:{full1}<<|,,,>>:/home/{login1}:/bin/bash"
    "|{generic1}:x:{n}:{n}:{generic1}:/var/lib/{noun}:/usr/sbin/nologin>>",
    f"{_WHO}   pts/{{n}}   {{ip}}   {{weekday}} {{month}} {{day}} {{hour}}:{{sixty}}   still logged in",
    "{pkg}-{hash}-{~^^^^^}   1/1   <<Running|Pending|CrashLoopBackOff>>   {n}   {n}d",
    "/dev/sd{~^%}  {size} {size} {size}  {n}% /{dir}",
    "{path}:{n}:<<|    >>{code}",
    "<<{login}|{generic}>>@{host}:~/{dir}$ {cmd}",
)
