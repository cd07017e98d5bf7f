"""The forms for signing in, and for making and changing an account."""

from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.http import HttpRequest, QueryDict

from campaign.models import User
from campaign.models.names import check_username, fold
from campaign.people import throttle

NAME_TAKEN = (
    "Someone here already has that name. Pick another, or sign in if it is you."
)


def posted(request: HttpRequest) -> QueryDict | None:
    """Return what was posted, or else None, which leaves a Django form unbound."""
    if request.method == "POST":
        return request.POST
    return None


def password_field(label: str, *, new: bool = False) -> forms.CharField:
    hint = ""
    autocomplete = "current-password"
    if new:
        hint = "At least 8 characters. A few words together work well."
        autocomplete = "new-password"
    return forms.CharField(
        label=label,
        strip=False,
        max_length=256,
        help_text=hint,
        widget=forms.PasswordInput({"autocomplete": autocomplete}),
    )


class SignInForm(AuthenticationForm):
    password = password_field("Password")
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That name and password do not match."
    }

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(request, *args, **kwargs)
        self.fields["username"].label = "Name"

    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        with throttle.password_try(self.request, self.cleaned_data["username"]):
            return super().clean()


class NewAccountForm(forms.Form):
    username = UsernameField(
        label="Name",
        max_length=40,
        help_text="You sign in with it, and the people at your table see it.",
        validators=[check_username],
    )
    password = password_field("Password", new=True)
    again = password_field("Password again", new=True)
    again.help_text = ""
    username.widget.attrs["autofocus"] = True

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.filter(folded=fold(username)).exists():
            raise forms.ValidationError(NAME_TAKEN)
        return username

    def clean(self) -> None:
        check_new_password(self, User(username=self.cleaned_data.get("username", "")))

    def unsaved_user(self) -> User:
        user = User(username=self.cleaned_data["username"])
        user.set_password(self.cleaned_data["password"])
        return user


def check_new_password(form: forms.Form, user: User) -> None:
    password = form.cleaned_data.get("password")
    again = form.cleaned_data.get("again")
    if password and again and password != again:
        form.add_error("again", "The two passwords differ.")
    elif password:
        try:
            password_validation.validate_password(password, user)
        except forms.ValidationError as error:
            form.add_error("password", error)


class ConfirmForm(forms.Form):
    """Asks for the password again, since the device may have been left unlocked."""

    current = password_field("Your password")

    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(posted(request))
        self.request = request
        self.user = user

    def clean_current(self) -> None:
        with throttle.password_try(self.request, self.user.username):
            if not self.user.check_password(self.cleaned_data["current"]):
                raise forms.ValidationError("That is not your password.")


class PasswordForm(ConfirmForm):
    password = password_field("New password", new=True)
    again = password_field("New password again", new=True)
    again.help_text = ""

    def clean(self) -> None:
        check_new_password(self, self.user)


class TokenForm(forms.Form):
    label = forms.CharField(label="What it is for", max_length=80)
