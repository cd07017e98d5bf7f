"""The API's own page, drawn from the OpenAPI document for one ruleset at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from json import dumps
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from markupsafe import Markup
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

from campaign.api.openapi import PREFIX, own_name
from campaign.people.codes import full_link
from rules.systems import RULESETS

Schema = dict[str, Any]
PLAIN = {"string": "text", "integer": "whole number", "boolean": "true or false"}


class Field(NamedTuple):
    name: str
    required: bool
    holds: Markup
    about: str


class Endpoint(NamedTuple):
    id: str
    call: str
    about: str
    parameters: list[Field]
    body: Markup | None
    status: int
    reply: Markup
    refusals: list[int]


class Shape(NamedTuple):
    name: str
    kind: str
    about: str
    fields: list[Field]


@dataclass
class Reference:
    document: dict[str, Any]
    ruleset: str
    # The shapes that have been linked to, in that order.
    linked: list[str] = field(default_factory=list)

    def endpoints(self) -> Iterator[Endpoint]:
        for path, operations in sorted(self.document["paths"].items()):
            for method, each in sorted(operations.items()):
                asked = [part for part in each["parameters"] if part["in"] != "path"]
                status, *refusals = sorted(each["responses"])
                yield Endpoint(
                    each["operationId"],
                    f"{method.upper()} {path}",
                    each.get("description", ""),
                    [
                        self._field(part["name"], part["required"], part["schema"])
                        for part in asked
                    ],
                    self._content(each["requestBody"])
                    if "requestBody" in each
                    else None,
                    status,
                    self._content(each["responses"][status]),
                    refusals,
                )

    def shapes(self) -> Iterator[Shape]:
        """Describing one shape links to more, so the list grows while it is read."""
        for name in self.linked:
            schema = self.document["components"]["schemas"][name]
            properties = schema["properties"]
            kind = properties.get("kind", {}).get("const", "")
            fields = [
                self._field(each, each in schema.get("required", ()), properties[each])
                for each in properties
                if not (kind and each == "kind")
            ]
            yield Shape(name, kind, schema.get("description", ""), fields)

    def _content(self, part: dict[str, Any]) -> Markup:
        return self.in_words(part["content"]["application/json"]["schema"])

    def _field(self, name: str, required: bool, schema: Schema) -> Field:
        usual = schema.get("default")
        default = (
            "" if usual in (None, "", [], {}) else f" If left out: `{dumps(usual)}`."
        )
        return Field(
            name,
            required,
            self.in_words(schema),
            schema.get("description", "") + default,
        )

    def in_words(self, schema: Schema) -> Markup:
        if "$ref" in schema:
            return self._link(schema["$ref"].removeprefix(PREFIX))
        if "discriminator" in schema:
            self.linked += [
                ref["$ref"].removeprefix(PREFIX)
                for ref in schema["oneOf"]
                if self._is_new(ref["$ref"])
            ]
            return Markup('one of <a href="#actions">the actions</a>')
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return Markup(" or ").join(filter(None, map(self.in_words, choices)))
        if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
            return Markup(", ").join(
                Markup("<code>{}</code>").format(dumps(value)) for value in values
            )
        if "items" in schema:
            return Markup("list of ({})").format(self.in_words(schema["items"]))
        if isinstance(each := schema.get("additionalProperties"), dict):
            return Markup("by name: ({})").format(self.in_words(each))
        span = (
            f" from {schema['minimum']:,} to {schema['maximum']:,}"
            if {"minimum", "maximum"} <= set(schema)
            else ""
        )
        kind: str = schema.get("format") or schema.get("type", "anything")
        return Markup.escape(PLAIN.get(kind, kind) + span)

    def _is_new(self, ref: str) -> bool:
        return ref.removeprefix(PREFIX) not in self.linked

    def _link(self, name: str) -> Markup:
        if any(
            name.startswith(own_name(ruleset, ""))
            for other, ruleset in RULESETS.items()
            if other != self.ruleset
        ):
            return Markup()
        schema = self.document["components"]["schemas"][name]
        if "properties" not in schema:
            return self.in_words(schema)
        if self._is_new(name):
            self.linked.append(name)
        return Markup('<a href="#{0}">{0}</a>').format(name)


def with_code(text: str) -> Markup:
    """Descriptions are Markdown, of which only backticks are used."""
    parts = enumerate(text.split("`"))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in parts
    )


class Docs(DocsBase):
    def render_page(
        self, request: HttpRequest, api: NinjaAPI, **kwargs: Any
    ) -> HttpResponse:
        ruleset = RULESETS.get(request.GET.get("ruleset", "")) or next(
            iter(RULESETS.values())
        )
        reference = Reference(api.get_openapi_schema(), ruleset.name)
        context = {
            "about": api.description,
            "root": full_link(request, api.get_root_path(kwargs)),
            "document": self.get_openapi_url(api, kwargs),
            "ruleset": ruleset,
            "rulesets": RULESETS,
            "problem": reference.in_words({"$ref": "Problem"}),
            "endpoints": list(reference.endpoints()),
            "shapes": list(reference.shapes()),
            "with_code": with_code,
        }
        return render(request, "api/docs.html", context)
