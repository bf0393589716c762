"""What an operator can set, each as an environment variable that starts with EUCHRE_."""

from ipaddress import ip_network
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError


def _default_database() -> str:
    return f"sqlite:///{user_data_path('euchre', appauthor=False) / 'euchre.db'}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EUCHRE_", env_ignore_empty=True)

    database_url: str = Field(default_factory=_default_database, repr=False)
    public_url: str | None = None
    rate_limits: bool = True
    trusted_proxies: str = "127.0.0.1,::1"
    metrics_token: str | None = Field(default=None, repr=False)

    @field_validator("database_url")
    @classmethod
    def _a_database_we_speak(cls, text: str) -> str:
        advice = "Use sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE."
        try:
            url = make_url(text.strip())
        except (ArgumentError, ValueError):
            raise ValueError(advice) from None
        if url.drivername == "postgres":  # The spelling that many hosts hand out.
            url = url.set(drivername="postgresql")
        on_disk = url.drivername == "sqlite" and url.database not in (None, "", ":memory:")
        if not on_disk and url.drivername not in ("postgresql", "postgresql+psycopg"):
            raise ValueError(advice)
        return url.render_as_string(hide_password=False)

    @field_validator("public_url")
    @classmethod
    def _an_origin(cls, text: str | None) -> str | None:
        if text is None:
            return None
        url = urlsplit(text.strip().lower().rstrip("/"))
        if url.scheme not in ("http", "https") or not url.hostname or url.path or url.query:
            raise ValueError("Use an address with no path, such as https://euchre.example.org.")
        if url.port == {"http": 80, "https": 443}[url.scheme]:  # Browsers leave these out.
            url = url._replace(netloc=url.netloc.rpartition(":")[0])
        return url.geturl()

    @field_validator("trusted_proxies")
    @classmethod
    def _addresses(cls, text: str) -> str:
        return ",".join(str(ip_network(part.strip())) for part in text.split(","))
