"""The man page and the shell completions, all made from the command's --help."""

import re
from dataclasses import dataclass

ENTRY = re.compile(r"^  (\S+(?: \S+)?)(?: {2,}|\n +)(.*(?:\n {20,}.*)*)", re.MULTILINE)
OPTION = re.compile(r"(--[a-z-]+|-[A-Za-z]+)[= ]?(.*)")


@dataclass
class Option:
    flag: str
    value: str
    help: str

    @property
    def choices(self) -> list[str]:
        return self.value.split("|") if "|" in self.value and not self.value.isupper() else []


def options_of(help_text: str) -> list[Option]:
    options = []
    for usage, text in ENTRY.findall(help_text):
        if match := OPTION.fullmatch(usage):
            options.append(Option(match[1], match[2], text))
    return options


def roff(text: str) -> str:
    return "\\&" + " ".join(text.split()).replace("\\", "\\e").replace("-", "\\-")


def man_page(help_text: str, version: str) -> str:
    usage, description, *sections = help_text.split("\n\n")
    lines = [
        f'.TH GLSL-LINK 1 "" "glsl-link {version}"',
        ".SH NAME",
        "glsl\\-link \\- link and optimise the stages of a GLSL program",
        ".SH SYNOPSIS",
        "\n.br\n".join(roff(line) for line in usage.removeprefix("Usage:").splitlines()),
        ".SH DESCRIPTION",
        roff(description),
    ]
    for section in sections:
        title, body = section.split(":\n", 1)
        entries = [f".TP\n.B {roff(term)}\n{roff(text)}" for term, text in ENTRY.findall(body)]
        lines += [f".SH {title.upper()}", *(entries or [roff(body)])]
    lines += [".SH SEE ALSO", "The manual, in share/doc/glsl\\-link."]
    return "\n".join(lines) + "\n"


def words_of(option: Option) -> list[str]:
    """The words that a shell offers for an option."""
    joint = "=" if option.flag.startswith("--") else ""
    return [option.flag + joint + choice for choice in option.choices] or [option.flag]


def bash_completion(help_text: str) -> str:
    words = " ".join(word for option in options_of(help_text) for word in words_of(option))
    return f"""_glsl_link() {{
  local line=${{COMP_LINE:0:COMP_POINT}}
  local word=${{line##* }}
  [[ $word == -* ]] || return
  mapfile -t COMPREPLY < <(compgen -W '{words}' -- "$word")
  if [[ $word == *=* ]]; then COMPREPLY=("${{COMPREPLY[@]#*=}}"); fi
}}
complete -o default -F _glsl_link glsl-link
"""


def zsh_completion(help_text: str) -> str:
    specs = []
    for option in options_of(help_text):
        text = option.help.replace("'", "'\\''").replace(":", "\\:")
        joint = "=" if option.flag.startswith("--") else "+"
        action = f"({' '.join(option.choices)})" if option.choices else "_files"
        specs.append(
            f"'*{option.flag}{joint}[{text}]:value:{action}'"
            if option.value
            else f"'*{option.flag}[{text}]'"
        )
    return "#compdef glsl-link\n_arguments \\\n  " + " \\\n  ".join([*specs, "'*:file:_files'\n"])
