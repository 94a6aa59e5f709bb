"""Templates of mail headers, signatures, postal addresses and chat transcripts."""

_NOTES = "{full}<</{~HOU|NA|LON|Corp|NYC|SF|EU}/{firm1}@{firm1}|/{firm1}@{firm1}|/{dept}/{firm1}|@{firm1}>>"
_SENT = "<<{date} {time}|{weekday}, {date} {time}>>"
_BYE = (
    "<<Thanks|Thanks|Best|Regards|Best regards|Kind regards|Cheers|Sincerely|Thank you|Love|Thx|Take care"
    "|BR>><<,|,|!|.|>>"
)
_HI = "<<Hi |Hi |Hello |Dear |Hey |Good morning |||>>"


def _several(item: str, separator: str) -> str:
    return item + f"<<|{separator}{item}>>" * 3


MAIL = (
    f"<<-----Original Message-----\\n|>>From: <<|\\t>>{{last_first}}\\nSent: {_SENT}"
    f"\\nTo: {_several('{last_first}', '; ')}"
    "\\n<<Cc: {last_first}; {dept} Team\\n|>>Subject: {subject}",
    f"From: {{full1}} [mailto:{{email1}}]\\nSent: {_SENT}\\nTo: {_several('<<{full}|{email}>>', '; ')}"
    f"\\nSubject: {{subject}}",
    f"---------------------- Forwarded by {_NOTES} on {{date}} {{time}} ---------------------------",
    f"{_NOTES}\\n{{date}} {{time}}\\nTo: {_several(_NOTES, ', ')}\\ncc: <<|{_NOTES}>>\\nSubject: {{subject}}",
    f"<<To|cc|Cc|Bcc>>: {_several(_NOTES, ', ')}",
    f"<<To|Cc|X-To|X-cc|Required|Invitees>>: {_several('{last_first}', '; ')}",
    f"<<To|Cc|An|À|Para>>: {_several('{full}', ', ')}<<|, {{dept}} Team|, All Staff>>",
    "From: {full1} <{email1}>\\nTo: {full2} <{email2}><<|, {full3} <{email3}> >>"
    "\\nDate: {weekday}, {date} {clock} +0000"
    "\\nSubject: {subject}<<|\\nMessage-ID: <{epoch}.{hash}@{domain}> >>",
    'To: "{last_first1}" <{email1}><<,|;>> "<<{last_first2}|{full2}>>" <{email2}>',
    "\"{full1}\" <{email1}> on {date} {time}\\nPlease respond to <{email1}>\\nTo: '{full}'",
    "X-From: {last_first1} </O={firm}/OU=NA/CN=RECIPIENTS/CN={login1}>\\nX-Folder: \\\\{file_person1}\\Inbox",
    "From: <<{org}|{tool}|{dept} Team|{tool} Support|Mail Delivery System>> <noreply@{domain}>"
    "\\nTo: <<{dept}|All Employees"
    "|undisclosed-recipients|{full}>>\\nSubject: {subject}",
    "<<On {date}<<|, at {time}>>, {full1} <<|<{email1}> >>wrote:|Am {date} um {time} schrieb {full}:"
    "|Le {date}, {full} a écrit :>>"
    "\\n> {remark}",
    f"{_HI}<<{{given}}|{{given}}|{{given}}|{{person}}|{{given}} and {{given}}|{{given}}/{{given}}|all|Team"
    f"|Sir>><<,|:| -|,|>>\\n<<|\\n>>"
    f"{{remark}}<<|\\n\\n{_BYE}\\n{{given}}>>",
    f"<<|{{remark}}\\n\\n>>{_BYE}<<\\n|\\n|\\n\\n| >><<{{given}}|{{given}}|{{full}}|{{person}}|{{initials}}"
    f"|The {{tool}} Team|{{dept}}|{{org}}>>",
    "{remark}<<\\n\\n|\\n| >><<-|- |--|~|— >><<{given}|{person}|{initials}>>",
    f"<<{_BYE}\\n|-- \\n|>>{{full1}}<<|, PhD|, CPA|, Esq.>><<\\n| \\| |, >>{{job}}\\n{{org}}"
    f"\\n<<{{address_lines}}\\n|{{address}}\\n|>>"
    "<<<<Tel|Phone|T|M|Direct|Office>>: {phone}|{phone}|{phone} (phone)\\n{phone} (fax)>><<|\\n{email1}|"
    "\\n{url}>>",
)

POSTAL = (
    *("{address}",) * 6,
    *("{address_lines}",) * 2,
    "{street}",
    "{address}\\n{address}<<|\\n{address}>>",
    "<<|Ship to:\\n|Bill To:\\n|Attn: |c/o >><<{full}|{caps_full}|{org}|{full}\\n{org}>>\\n{address_lines}",
    "<<{full}|{org}|{brand}>><<, | - |\\t| >>{address}<<||, {phone}>>",
    "<<Address|Location|Where|Deliver to|Home|Venue|ADDR>>: <<{address}|{address}|{street}|{city}|Room {n}"
    "|Online|TBD>>",
    "{city}<<, {country}|, {country}|>>",
)

_SAID = "<<{remark}|{remark}|{remark}|{given}, {remark}|@{user} {remark}|thanks {given}|ask {who}>>"
# Each is one line; a transcript repeats it.
CHAT_LINES = (
    f"[{{time}}] <<{{full}}|{{given}}>>: {_SAID}",
    f"[{{hour}}:{{sixty}}] <{{user}}> {_SAID}",
    "<{user}> <<|{user}: >>{remark}",
    f"<<{{given}}|{{person}}|{{user}}|{{given}}|User|Assistant|Agent|Customer|Note|Error|Me>>: {_SAID}",
    f"<<{{full}}|{{full}}|{{user}}|{{tool}} APP>>  {{time}}\\n{_SAID}",
    f"{{date}}, {{time}} - {{person}}: {_SAID}",
    "{clock} <<-!- |* |*** >>{user} has <<joined|left|quit>> #{pkg}",
    f"<<{{user}}|{{user}}|{{user}}|{{bot}}>> <<commented|approved these changes|replied"
    f"|opened this issue>> <<{{n}} days ago|on {{date}}>>\\n{_SAID}",
    "<<answered|asked|edited>> {date} at {time} <<{user}|{full}>> {~%,###|%#.#k|%##}",
    "{remark} – <<{user}|{user}|{full}>> {date} at {time}",
    "<<RT |||>>@{user}<<:|| @{user}>> {remark}<<| #{noun}| {emoji}>>",
    f"**<<{{person}}|{{user}}>>** ({{time}}): {_SAID}",
    "{clock}.000 --> {clock}.500\\n<<<v {full}> |{caps_full}: >>{remark}",
)
