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
CODE = Markup("<code>{}</code>")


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
            for method, operation in sorted(operations.items()):
                yield self._endpoint(f"{method.upper()} {path}", operation)

    def _endpoint(self, call: str, operation: dict[str, Any]) -> Endpoint:
        parameters = []
        for part in operation["parameters"]:
            if part["in"] != "path":
                parameter = self._field(part["name"], part["required"], part["schema"])
                parameters.append(parameter)
        body = None
        if "requestBody" in operation:
            body = self._content(operation["requestBody"])
        status, *refusals = sorted(operation["responses"])
        return Endpoint(
            id=operation["operationId"],
            call=call,
            about=operation.get("description", ""),
            parameters=parameters,
            body=body,
            status=status,
            reply=self._content(operation["responses"][status]),
            refusals=refusals,
        )

    def shapes(self) -> Iterator[Shape]:
        """Yield each shape that has been linked to."""
        # Describing one shape links to more, so the list grows while it is read.
        for name in self.linked:
            schema = self.document["components"]["schemas"][name]
            required = schema.get("required", ())
            kind = schema["properties"].get("kind", {}).get("const", "")
            fields = []
            for key, holds in schema["properties"].items():
                if not (kind and key == "kind"):
                    fields.append(self._field(key, key in required, holds))
            yield Shape(name, kind, schema.get("description", ""), fields)

    def _content(self, part: dict[str, Any]) -> Markup:
        return self.in_words(part["content"]["application/json"]["schema"])

    def _field(self, name: str, required: bool, schema: Schema) -> Field:
        about = schema.get("description", "")
        default = schema.get("default")
        if default not in (None, "", [], {}):
            about += f" If left out: `{dumps(default)}`."
        return Field(name, required, self.in_words(schema), about)

    def in_words(self, schema: Schema) -> Markup:
        """Say what a schema holds, with links to the shapes that it names."""
        if "$ref" in schema:
            return self._link(schema["$ref"].removeprefix(PREFIX))
        if "discriminator" in schema:
            for action in schema["oneOf"]:
                self._remember(action["$ref"].removeprefix(PREFIX))
            return Markup('one of <a href="#actions">the actions</a>')
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            described = map(self.in_words, choices)
            return Markup(" or ").join(words for words in described if words)
        if values := schema.get("enum"):
            return Markup(", ").join(CODE.format(dumps(value)) for value in values)
        if "const" in schema:
            return CODE.format(dumps(schema["const"]))
        if "items" in schema:
            return Markup("list of ({})").format(self.in_words(schema["items"]))
        by_name = schema.get("additionalProperties")
        if isinstance(by_name, dict):
            return Markup("by name: ({})").format(self.in_words(by_name))
        kind: str = schema.get("format") or schema.get("type", "anything")
        words = PLAIN.get(kind, kind)
        if "minimum" in schema and "maximum" in schema:
            words += f" from {schema['minimum']:,} to {schema['maximum']:,}"
        return Markup.escape(words)

    def _remember(self, name: str) -> None:
        if name not in self.linked:
            self.linked.append(name)

    def _link(self, name: str) -> Markup:
        """Return a link to a shape, or nothing if it is another ruleset's."""
        for other, ruleset in RULESETS.items():
            if other != self.ruleset and name.startswith(own_name(ruleset, "")):
                return Markup()
        schema = self.document["components"]["schemas"][name]
        if "properties" not in schema:
            return self.in_words(schema)
        self._remember(name)
        return Markup('<a href="#{0}">{0}</a>').format(name)


def with_code(text: str) -> Markup:
    """Return a description as HTML. Backticks are the only Markdown that they use."""
    html = Markup()
    for index, part in enumerate(text.split("`")):
        if index % 2:
            html += CODE.format(part)
        else:
            html += part
    return html


class Docs(DocsBase):
    def render_page(
        self, request: HttpRequest, api: NinjaAPI, **kwargs: Any
    ) -> HttpResponse:
        first = next(iter(RULESETS.values()))
        ruleset = RULESETS.get(request.GET.get("ruleset", ""), first)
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
