import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zouroboros.core.redact import MASK, is_secret_name, redact, redacted_start

RANDOM = "Zx9Qw7Er5Ty3Ui1Op0As2Df4Gh6Jk8LmN1b2V3c4"
KEYS = [
    *(prefix + RANDOM for prefix in ("sk" + "-", "sk" + "-ant-api03-", "sk" + "-proj-", "sk" + "_live_", "gh" + "p_")),
    *(prefix + RANDOM for prefix in ("github" + "_pat_", "gl" + "pat-", "xox" + "b-12-", "AI" + "za", "hf" + "_")),
    *(prefix + RANDOM for prefix in ("npm" + "_", "gsk" + "_", "ya" + "29.", "whsec" + "_", "xai" + "-")),
    "AK" + "IA" + RANDOM[:16].upper(),
    "ey" + f"JhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{RANDOM}",
]
SETTINGS = [
    "password={}",
    "redis-cli -h cache -a {} ping",
    "DB_PASSWORD={} ./run",
    "export OPENAI_API_KEY='{}'",
    "API_KEY: {}",
    "STRIPE_KEY={}{}",
    'client_secret = "{}"',
    '{{"apiKey": "{}", "debug": true}}',
    '{{\\"token\\":\\"{}\\"}}',
    'env["AUTH_TOKEN"] = "{}"',
    'password := "{}"',
    "**Password**: {}",
    "SECRET_KEY_BASE={}",
    "Server=db;Password={};",
    "https://example.org/hook?access_token={}",
    "postgres://admin:{}@db.example.org:5432/shop",
    "redis://:{}@cache",
    "curl -H 'Authorization: Bearer {}' https://example.org",
    '"Authorization": "Basic {}"',
    "X-Api-Key: {}",
    "Cookie: session={}",
    "curl -u admin:{} https://example.org",
    "<password>{}</password>",
    "mysql -u root -p{} shop",
    "docker login -u dev -p {} example.org",
    "deploy --password {} --verbose",
    "deploy --api-key {}",
    "deploy --token={}",
    "aws configure set aws_secret_access_key {}",
    "my password is {}",
    "The password for the staging database is {}, so use that",
    "the api key is `{}`",
    "数据库密码是{}，别提交",
]
HARMLESS = [
    "The password is wrong, and the token is expired.",
    "Count each token: tokens are cheap. The secret is to cache them.",
    "password = form.password",
    "The password is incorrect, or the password is hashed twice.",
    "token = get_token(user)",
    "def login(password: str, token: Token | None = None) -> None:",
    "connect(password=password, token=token)",
    "api_key = os.environ['API_KEY']",
    "export API_KEY=$MY_KEY PASSWORD=${PASSWORD}",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "Authorization: Bearer $TOKEN",
    "Authorization: required for this endpoint",
    "api_key: <your key here>",
    "if token == expected_token {",
    "max_tokens=4096, input_tokens: 120000",
    "unexpected token: '}'",
    "sort_key=created_at, PRIMARY_KEY=id",
    "--- PASS: TestLogin (0.01s)",
    "Add a --password flag, and a --token option",
    "commit 44ed3e1edcff3e11ac724417d01e7baa2da81e22 in 0a1b2c3d-4e5f-4061-8071-2a3b4c5d6e7f",
    "/home/dev/task-runner-with-a-rather-long-name/src/sk-learn-compatible-estimators.py",
    "src/auth/token.go:12:3: undefined: secret",
    "https://example.org:8080/users/@dev and git@example.org:dev/shop.git",
    "mkdir -p build && docker run -p 8080:80 -u 1000:1000 shop",
    "PWD=/home/dev/shop GOOGLE_APPLICATION_CREDENTIALS=./keys/dev.json",
]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("text", ["{}", "use {}, please", '"first\\n{}"', "密钥{}。"])
def test_a_provider_key_is_masked_wherever_it_stands(key, text):
    assert redact(text.format(key)) == text.format(MASK)


@pytest.mark.parametrize("text", SETTINGS)
def test_a_value_is_masked_when_its_setting_says_that_it_is_secret(text):
    once = redact(text.replace("{}{}", "{0}{0}").format("hunter2Xy9"))
    assert "hunter" not in once
    assert once.startswith(text.replace("{{", "{").partition("{}")[0][:7])
    assert redact(once) == once


@pytest.mark.parametrize(
    "text",
    [
        "PASSWORD=swordfish",
        "password: swordfish",
        "my password is swordfish and it works",
        "DB_PASS=a(swordfish)",
        "Authorization: Bearer swordfish",
        "password='a swordfish b'",
        "a://b:x@swordfish@c",
    ],
)
def test_a_password_may_be_an_ordinary_word(text):
    assert "swordfish" not in redact(text)


@pytest.mark.parametrize("end", ["\n-----END RSA PRIVATE" + " KEY-----", ""])
def test_a_private_key_is_masked_even_when_it_is_cut_short(end):
    block = "-----BEGIN RSA PRIVATE" + f" KEY-----\n{RANDOM}\n{RANDOM}{end}"
    assert redact(f"Here:\n{block}\nIs it valid?") == f"Here:\n{MASK}\nIs it valid?"


@pytest.mark.parametrize("text", HARMLESS)
def test_prose_code_hashes_and_paths_are_left_alone(text):
    assert redact(text) == text


def test_field_names():
    assert all(map(is_secret_name, ["password", "api_key", "accessToken", "Authorization"]))
    assert not any(map(is_secret_name, ["key", "max_tokens", "pattern", "author"]))


PARTS = [*KEYS[:2], *(part for text in SETTINGS for part in text.split("{}")), "hunter2Xy9", " ", "\n", "'", '"', "@"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PARTS), max_size=6).map("".join))
def test_redacting_twice_changes_nothing(text):
    once = redact(text)
    assert redact(once) == once


@pytest.mark.parametrize(
    "start",
    ["word " * 30, f"word {KEYS[-1].replace('.', '.' + RANDOM * 40, 1)} ", "word " * 17 + "password=swordfish "],
)
def test_a_cut_never_lays_a_secret_bare(start):
    text = start + "more words " * 200
    assert redacted_start(text, 100) == redact(text)[:100]
