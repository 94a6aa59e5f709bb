import base64

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from pii.core.detect.rules import RuleSet
from tests.core.detect.examples import as_detected, generated

HIDDEN = [
    # Settings
    "DB_PASSWORD=«tulips»\nDB_PORT=5432",
    "mail.password=«{{b-d:4}} {{f-h:4}} {{j-n:4}} {{p-t:4}}»",
    "export SMTP_PASS='«two words»'",
    'SMTP_PASS="«ab\\"{{A-Za-z0-9:10}}»" retries=3',
    '{"out":"ran \\"DB_PASS=«{{A-Za-z0-9:10}}»\\""}',
    "password=«PII_{{A-Za-z0-9:10}}»",
    "pass=«Vq7mottle2»",
    "DB_PASSWORD=«p(a)$$w[0]rd&{{a-z:4}}»",
    "DB_PASSWORD=«$tr0ng{{A-Za-z:6}}»",
    "PGPASSWORD=«tulips» psql -h db",
    "database:\n  password: «tulips»\n  port: 5432",
    "database:\n  password: «Winter.Garden7»\n",
    "[db]\npassword = «tulips»\n",
    "spring.datasource.password=«{{A-Za-z0-9:12}}»",
    'connect(host="db", password="«tulips»")',
    "connect(host=db password=«Tern{{0-9:4}}» sslmode=require)",
    '{"password": "«Password1!»", "retries": 3}',
    '{"pin": "«4829»"}',
    "'password' => '«{{A-Za-z0-9:10}}»',",
    "passphrase: «correct horse battery staple»",
    'WIFI_PASSWORD="«velvet otter climbs nine»"',
    "<password>«{{A-Za-z0-9:12}}»</password>",
    '<add key="ApiKey" value="«{{a-f0-9:32}}»"/>',
    '- name: DB_PASSWORD\n  value: "«Lk{{a-z0-9:10}}»"\n- name: LOG_LEVEL\n  value: "debug"',
    "user,password\nops,«tulips»\nci,«Tern{{0-9:4}}»\n",
    "Kennwort: «Möwe{{0-9:4}}»",
    "密码：«Lan{{0-9:5}}»",
    "Password: «Tern{{0-9:4}}» (change it soon)",
    "password: «YWRtaW4=»",
    "SESSION_SECRET=«keyboard cat»",
    'MNEMONIC="«abandon ability able about above absent absorb abstract absurd abuse access accident»"',
    # Passphrases, and passwords that hold a stand-in
    "password: «copper lantern drifts home»\nport: 5432",
    '{"password": "«Grey donkey finds 17 stones»"}',
    "password: >-\n  «the owl flies at midnight»\nport: 5432",
    "DB_PASSWORD=«MyExample!{{0-9:2}}x»",
    "password: «Changeme-Heron-4471»",
    # On the next line, or under a parent key
    'const dbPassword =\n  "«Tern-Rock-{{0-9:4}}»";',
    "db:\n  password:\n    «Tern-Rock-{{0-9:4}}»\n  host: db",
    "password = <<EOT\n«Tern-{{0-9:4}}»\nEOT",
    "export DB_PASSWORD=\\\n«Tern!{{0-9:4}}»",
    '{"password": {"current": "«tulips»", "kind": "plain"}}',
    "passwords:\n  ops: «Tern{{0-9:4}}»\nport: 5432",
    'variable "db_password" {\n  default = "«tulips»"\n}\nvariable "zone" {\n  default = "north"\n}',
    "$ cut -f3 users\npassword\n«Tern{{0-9:4}}»\n«Wren{{0-9:4}}»\ndone",
    " password\n----------\n «tulips»\n «Tern{{0-9:4}}»\n(2 rows)\n",
    # Keys by name
    'ZORBLY_KEY="«{{0-9:8}}:{{a-f0-9:32}}»"\nalgolia: «{{a-f0-9:16}}»\nAPI_TOKEN ?= «{{a-z:6}}7{{a-z0-9:6}}»',
    'let apiKey: &str = "«{{a-z:6}}7{{a-z0-9:6}}»";',
    "SESSION_ID=«{{a-f0-9:32}}»\ncurl -b sessionid=«{{a-f0-9:32}}» shop.test",
    "Set-Cookie: JSESSIONID=«{{A-F0-9:32}}»; Path=/\nGET /cart?session=«{{a-z0-9:32}}»",
    "ENCRYPTION_KEY=«{{a-f0-9:64}}»\nCACHE_KEY_PREFIX=orders_v2",
    "SECRET_KEY_BASE: «{{a-f0-9:128}}»",
    "SECRET_KEY = '«django-insecure-{{a-z0-9:12}}#(%{{a-z0-9:12}}*^{{a-z0-9:20}}»'",
    "JWT_SECRET=«keyboardcat»",
    "aws_secret_access_key = «{{A-Za-z0-9:20}}/{{A-Za-z0-9:19}}»",
    "AccountName=orders;AccountKey=«{{A-Za-z0-9+/:86}}==»;EndpointSuffix=core.windows.net",
    '{"auths": {"registry.test": {"auth": "«{{A-Za-z0-9:26}}==»"}}}',
    "//registry.test/:_authToken=«{{a-f0-9:8}}-{{a-f0-9:4}}-{{a-f0-9:4}}-{{a-f0-9:4}}-{{a-f0-9:12}}»",
    "GET /feed?access_token=«{{A-Za-z0-9:32}}»&page=2",
    "X-Api-Key: «{{a-z0-9:20}}»",
    "Authorization: Token «{{a-f0-9:40}}»",
    "Cookie: theme=dark; remember=«{{A-Za-z0-9:20}}»; uid=«{{a-f0-9:32}}»",
    "client-key-data: «{{A-Za-z0-9:900}}»",
    "api_token: |\n  «{{A-Za-z0-9:32}}»\n",
    # Keys by what stands near them, or by their looks
    "the datadog one is «{{a-f0-9:32}}».",
    "Your new token:\n\n    «{{a-f0-9:40}}»\n",
    "client = Algolia(app, '«{{a-f0-9:32}}»')",
    "«acme_live_{{a-f0-9:24}}»",
    "try «{{A-Za-z0-9:40}}» instead",
    "https://mainnet.infura.io/v3/«{{a-f0-9:32}}»",
    "http://fernpost.test/api/v1/«{{a-z:9}}7{{a-z0-9:12}}»/telemetry",
    "https://api.fernpost.test/forecast/«{{a-f0-9:32}}»/today",
    "https://api.fernpost.test/find?q=fern&consumer=«{{a-f0-9:32}}»",
    "zorbly=«{{A-Z:4}}-{{0-9:4}}-{{a-f0-9:6}}-{{0-9:8}}»",
    "请用«ghp_{{A-Za-z0-9:36}}»登录",
    # Kubernetes
    "apiVersion: v1\ndata:\n  region: «ZXU=»\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  a: eu",
    '{"apiVersion": "v1", "data": {"region": "«ZXU=»"}, "kind": "Secret", "type": "Opaque"}',
    "kind: Secret\nstringData:\n  login: «ops»\n  other: ${FROM_CI}\ntype: Opaque",
]

READABLE = [
    # References, templates and stand-ins
    "DB_PASSWORD=${DB_PASSWORD}\nAPI_KEY=$KEY\nTOKEN=$(cat token)\nSECRET=%SECRET%",
    "GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}",
    'password: "{{ vault_db_password }}"\nsecret: !Ref DbSecret\ntoken: *default_token',
    "API_KEY=your-api-key-here\nPASSWORD=<password>\nSECRET=changeme\nTOKEN=xxxxxxxxxxxx\nPASS=********",
    "PASSWORD_FILE=/run/secrets/db\nPWD=/srv/app\nOLDPWD=/srv\nPRIVATE_KEY=./keys/id.pem",
    'password = var.db_password\nsecret = "op://vault/item/field"',
    # Code
    'password = os.environ["DB_PASSWORD"]',
    "def login(user, password=None):\n    self.password = password\n    password = raw\n",
    "def store(self, service, password):\n    self.ring.set(service, username, other_name)\n",
    "def login(password: str) -> None: ...",
    "interface Login {\n  password: string;\n  token?: Token;\n}",
    "class Settings:\n    password: SecretStr\n    api_key: Optional[str] = None",
    "login({ password: hashed, token: res.data.token, secret: process.env.SECRET })",
    'url = "?password=" + password + "&token=" + token',
    'fetch(url, { credentials: "include", headers: { Authorization: `Bearer ${token}` } });',
    "max_tokens = 128000\ntiktoken==0.8.0\ntoken_type: bearer\npassword_min_length: 12",
    'hotkey = "Ctrl_Shift_F12"\nsecret_name = "BILLING_DB_V2"',
    'token = "punctuation"\nACCESS_TOKEN_KEY = "access_token"',
    "key = ed25519.Ed25519PrivateKey.generate()",
    '{"password": "Passwort", "forgotPassword": "Passwort vergessen?", "jsonwebtoken": "^9.0.2"}',
    '{"password": "Must be at least 8 characters", "newPassword": "Choose a new one"}',
    "tests/test_auth.py::test_password_reset PASSED\n# pass: 1204\n--- PASS: TestLogin2FA (0.02s)",
    "permissions:\n  id-token: write\nsecrets: inherit",
    "Password: required\nFailed password for root from 10.0.0.8 port 2222\npassword: too short",
    'if pem.startswith("-----BEGIN PRIVATE KEY-----") and "-----END PRIVATE KEY-----" in pem:',
    "-----BEGIN PRIVATE KEY-----\nyour key goes here\n-----END PRIVATE KEY-----",
    "const join = (first: KuromojiToken, token: KuromojiToken) => first",
    "if not password:\n    Failure2\n",
    "environment:\n  - DB_PASSWORD=\n  - DB_NAME\n  - tulips\n",
    # Rules, selectors, messages and translations
    "'password' => 'required|string|min:12',\n@return array{password: string|null}",
    "{ password: '#login-pw', token: '.otp > input', passwd: '//input[@id=\"pw\"]' }",
    "Args:\n    password: the value used when connecting\n",
    "passwd: files systemd",
    '{"password": "Lösenord"}',
    '{"password": "Iphasiwedi", "email": "Imeyili", "phone": "Ucingo"}',
    '{"password": "Mindestens acht Zeichen"}',
    # Logs
    "WARN auth_token [req-{{a-f0-9:8}}-{{a-f0-9:4}}-{{a-f0-9:4}}-{{a-f0-9:4}}-{{a-f0-9:12}}] denied",
    "CBS Session: {{0-9:8}}_{{0-9:10}} initialized\nCreated session {{a-f0-9:32}} for tenant 4",
    "[10:00:01] logged in. Session: {{a-f0-9:32}}",
    "Adding job token for job_{{0-9:13}}_0020\nopening token=Token{{{a-f0-9:7}} null}",
    "Cache saved with key: go-mod-{{a-f0-9:64}}\nLoaded cert 'kernel key: {{a-f0-9:40}}'",
    "GET /api/v2/{{a-f0-9:32}}/servers https://api.fernpost.test/v1/users/{{a-f0-9:32}}",
    # Digests, ids and public keys
    "commit {{a-f0-9:40}}\nMerge: {{a-f0-9:7}}\n\n    Rotate the token\n\ncommit {{a-f0-9:40}}",
    "{{a-f0-9:40}} Fix the api key check\n{{a-f0-9:40}} Add the secret store\n{{a-f0-9:40}} Tidy",
    "{{a-f0-9:64}}  secrets.txt\n{{a-f0-9:64}}  token.py\n{{a-f0-9:64}}  a.py",
    "uses: aws-actions/configure-aws-credentials@{{a-f0-9:40}}",
    '"integrity": "sha512-{{A-Za-z0-9+/:86}}=="',
    "golang.org/x/oauth2 v0.21.0 h1:{{A-Za-z0-9:43}}=",
    'name = "secrecy"\nchecksum = "{{a-f0-9:64}}"',
    "gpg: using RSA key {{A-F0-9:40}}\nkubelet {{a-f0-9:64}} started",
    "token refreshed for user {{a-f0-9:8}}-{{a-f0-9:4}}-{{a-f0-9:4}}-{{a-f0-9:4}}-{{a-f0-9:12}}",
    "existingSecret: postgres-creds-v2\npassword: /^[a-z]{8}$/",
    "pulled postgres@sha256:{{a-f0-9:64}}",
    "auth ok request_id={{A-Za-z0-9:32}} trace={{a-f0-9:32}}",
    '{"session_id": "{{a-f0-9:8}}-{{a-f0-9:4}}-{{a-f0-9:4}}-{{a-f0-9:4}}-{{a-f0-9:12}}"}',
    '{"key": "{{a-f0-9:8}}-{{a-f0-9:4}}-{{a-f0-9:4}}-{{a-f0-9:4}}-{{a-f0-9:12}}"}',
    "Idempotency-Key: {{a-f0-9:32}}\ncache_key: {{a-f0-9:32}}\nnextPageToken: {{A-Za-z0-9:32}}",
    "charged cus_{{A-Za-z0-9:14}} with pi_{{A-Za-z0-9:24}} after toolu_01{{A-Za-z0-9:22}}",
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{{A-Za-z0-9:48}} deploy",
    "ED25519 key fingerprint is SHA256:{{A-Za-z0-9:43}}.",
    "pod/auth-service-{{a-f0-9:10}}-{{a-z0-9:5}} 1/1 Running\npod/token-api-{{a-f0-9:10}}-{{a-z0-9:5}} 1/1",
    "dist/assets/index-{{A-Za-z0-9:8}}.js /nix/store/{{a-z0-9:32}}-bash-5.2",
    "-----BEGIN CERTIFICATE-----\n{{A-Za-z0-9:64}}\n{{A-Za-z0-9:30}}==\n-----END CERTIFICATE-----",
    "-----BEGIN CERTIFICATE-----\n{{A-Za-z0-9:64}}\n{{A-Za-z0-9:64}}\n{{A-Za-z0-9:64}}",
    "{{A-Za-z0-9:64}}\n{{A-Za-z0-9:64}}\n{{A-Za-z0-9:30}}==\n-----END CERTIFICATE-----",
    "{{a-f0-9:64}}\n{{a-f0-9:64}}\n{{a-f0-9:64}}\n{{a-f0-9:64}}",
    "claude-sonnet-4-5-20250929 gpt-4o-mini-tts-2025-03-20, /usr/lib/jvm/java-17-openjdk-amd64/bin/jdb",
    "q-" * 5_000,
    "AB_C" * 5_000,
]


def found(example):
    return as_detected(example, preset="secrets")


@pytest.mark.parametrize("example", HIDDEN)
def test_exactly_the_secret_is_found(example):
    assert found(generated(example)) == generated(example)


@pytest.mark.parametrize("example", READABLE, ids=lambda example: example[:60])
def test_what_only_looks_like_a_secret_stays_readable(example):
    assert found(generated(example)) == generated(example)


def test_at_least_150_vendor_formats_are_known():
    assert len(RuleSet("secrets_vendors_*.toml").rules) >= 150


@pytest.mark.parametrize("shape", ["ghp_{{A-Za-z0-9:36}}", "AKIA{{A-Z2-7:16}}", "API_KEY={{a-z0-9:20}}"])
def test_no_draw_of_a_key_is_taken_for_words(shape):
    keys = generated("\n".join([shape] * 1000))
    assert [line for line in found(keys).splitlines() if not line.endswith("»")] == []


@pytest.fixture(scope="module", params=["rsa", "ec", "openssh"])
def key_lines(request):
    formats = serialization.PrivateFormat
    key, layout = {
        "rsa": lambda: (rsa.generate_private_key(65537, 1024), formats.PKCS8),
        "ec": lambda: (ec.generate_private_key(ec.SECP384R1()), formats.TraditionalOpenSSL),
        "openssh": lambda: (ed25519.Ed25519PrivateKey.generate(), formats.OpenSSH),
    }[request.param]()
    pem = key.private_bytes(serialization.Encoding.PEM, layout, serialization.NoEncryption())
    first, *body, last = pem.decode().splitlines()
    return [first, *(f"«{line}»" for line in body), last]


KEY_LAYOUTS = {
    "whole": "\n".join,
    "head": lambda lines: "\n".join([*lines[:3], "done here"]),
    "tail": lambda lines: "\n".join(["$ tail -3 key", *lines[-3:]]),
    "no armour": lambda lines: "\n".join(lines[1:-1]),
    "json": lambda lines: '{"private_key": "' + "\\n".join(lines) + '\\n", "type": "service_account"}',
    "env": lambda lines: "KEY=" + "\\n".join(lines),
    "yaml": lambda lines: "key: |\n  " + "\n  ".join(lines),
    "source": lambda lines: " +\n".join(f'  "{line}\\n"' for line in lines),
    "numbered": lambda lines: "\n".join(f"{number:6}\t{line}" for number, line in enumerate(lines, 1)),
    "crlf": "\r\n".join,
    "spaces": " ".join,
}


@pytest.mark.parametrize("layout", KEY_LAYOUTS)
def test_every_line_of_a_private_key_is_found(key_lines, layout):
    example = KEY_LAYOUTS[layout](key_lines)
    assert found(example) == example


@pytest.mark.parametrize("width", [64, 70])
def test_lines_from_the_middle_of_a_key_are_found(width):
    line = f"«{{{{A-Za-z0-9+/:{width}}}}}»"
    example = generated(f"$ sed -n 5,7p deploy\n{line}\n{line}\n{line}")
    assert found(example) == example


def test_a_private_key_in_base64_is_found(key_lines):
    pem = "\n".join(line.strip("«»") for line in key_lines)
    example = f"blob: «{base64.b64encode(pem.encode()).decode()}»"
    assert found(example) == example
