#include "app/Reference.h"

#include "core/base/Text.h"

#include <QString>
#include <fmt/format.h>

namespace texelscope {
namespace {

std::string replaced(const std::string& text,
                     std::initializer_list<std::pair<const char*, const char*>> changes) {
    QString result = QString::fromStdString(text);
    for (const auto& [from, to] : changes) result.replace(from, to);
    return result.toStdString();
}

bool isFlag(const Option& option) {
    return option.name.starts_with('-');
}

/// An option's choices, with spaces between them. The text is empty if the option takes any value.
std::string choicesOf(const Option& option) {
    return option.placeholder.find('|') == std::string::npos ? ""
                                                             : replaced(option.placeholder, {{"|", " "}});
}

bool takesFile(const Option& option) {
    return option.placeholder == "FILE" || option.placeholder.starts_with("OUT");
}

std::string commandNames(std::span<const Command> commands) {
    std::vector<std::string> names;
    for (const Command& command : commands.subspan(1)) names.push_back(command.name);
    return fmt::format("{}", fmt::join(names, " "));
}

std::string roff(const std::string& text) {
    return "\\&" + replaced(text, {{"\\", "\\e"}, {"-", "\\-"}, {"\n", "\n\\&"}});
}

std::string manualEntry(const Option& option) {
    return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(option.name), roff(option.placeholder),
                       roff(option.help));
}

std::string manualPage(std::span<const Command> commands) {
    const auto isCommon = [&](const Option& option) {
        const auto hasIt = [&](const Command& command) {
            return std::ranges::count(command.options, option.help, &Option::help) > 0;
        };
        // The common section is made from the window's options.
        return isFlag(option) && hasIt(commands.front()) &&
               2 * std::ranges::count_if(commands, hasIt) > std::ssize(commands) + 2;
    };
    std::string synopsis;
    std::string sections;
    for (const Command& command : commands) {
        synopsis += fmt::format(R"(\fBtexelscope{}{}\fR [\fIOPTION\fR...])", command.name.empty() ? "" : " ",
                                command.name);
        sections += fmt::format(".SS {}\n{}\n", command.name.empty() ? "The window" : command.name,
                                roff(command.summary));
        for (const Option& option : command.options) {
            if (!isCommon(option)) sections += manualEntry(option);
            if (isFlag(option)) continue;
            const std::string word = fmt::format("\\fI{}\\fR{}", option.name, option.repeats ? "..." : "");
            synopsis += option.required ? ' ' + word : " [" + word + ']';
        }
        synopsis += "\n.br\n";
        for (const std::string_view line : splitWords(command.footer, "\n"))
            sections += fmt::format(".PP\n{}\n.PD 0\n", roff(std::string(line)));
        sections += ".PD\n";
    }
    std::string common;
    for (const Option& option : commands.front().options)
        if (isCommon(option)) common += manualEntry(option);
    return fmt::format(R"(.TH TEXELSCOPE 1 "" "Texelscope )" TEXELSCOPE_VERSION R"("
.nh
.ad l
.SH NAME
texelscope \- inspect GPU textures and volumes
.SH SYNOPSIS
{}.SH COMMANDS
{}.SH OPTIONS
These are for the window, and for the commands that read a file.
{}.SH EXIT STATUS
0 for success, 1 when \fBdiff\fR finds a difference, and 2 for any error.
.SH ENVIRONMENT
.TP
.B TEXELSCOPE_SOCKET
The socket of the live link, in place of \fI$XDG_RUNTIME_DIR/texelscope.sock\fR.
.SH SEE ALSO
The manual, in \fIshare/doc/texelscope\fR.
)",
                       synopsis, sections, common);
}

std::string bashCompletion(std::span<const Command> commands) {
    std::string cases;
    // The window's pattern takes any word, so it comes last.
    for (std::size_t index = commands.size(); index-- > 0;) {
        const Command& command = commands[index];
        std::string flags = "--help";
        std::string values;
        for (const Option& option : command.options) {
            if (!isFlag(option)) continue;
            flags += ' ' + option.name;
            if (!option.placeholder.empty() && !takesFile(option))
                values +=
                    fmt::format("            {}) words='{}' files= ;;\n", option.name, choicesOf(option));
        }
        cases += fmt::format("    {})\n        flags='{}'\n        case $3 in\n{}        esac ;;\n",
                             command.name.empty() ? "*" : command.name, flags, values);
    }
    return fmt::format(R"(_texelscope() {{
    local flags words= files=yes
    case ${{COMP_WORDS[1]}} in
{}    esac
    ((COMP_CWORD == 1)) && words='{}'
    [[ $files && $2 == -* ]] && words=$flags files=
    mapfile -t COMPREPLY < <(compgen ${{files:+-f}} -W "$words" -- "$2")
}}
complete -o filenames -F _texelscope texelscope
)",
                       cases, commandNames(commands));
}

std::string zshCompletion(std::span<const Command> commands) {
    std::string cases;
    for (std::size_t index = commands.size(); index-- > 0;) {
        const Command& command = commands[index];
        cases += command.name.empty()
                     ? fmt::format("*)\n    ((CURRENT == 2)) && compadd {}\n", commandNames(commands))
                     : command.name + ")\n    shift words\n    ((CURRENT--))\n";
        cases += "    _arguments --help '*:file:_files'";
        for (const Option& option : command.options) {
            if (!isFlag(option)) continue;
            const std::string values = choicesOf(option).empty() ? " " : '(' + choicesOf(option) + ')';
            cases += fmt::format(
                " \\\n        '{}{}[{}]{}'", option.repeats ? "*" : "", option.name,
                replaced(option.help, {{"'", "'\\''"}, {"]", "\\]"}}),
                option.placeholder.empty() ? "" : ":value:" + (takesFile(option) ? "_files" : values));
        }
        cases += " ;;\n";
    }
    return fmt::format("#compdef texelscope\ncase $CURRENT:$words[2] in 2:*) local word= ;; *) local "
                       "word=$words[2] ;; esac\ncase $word in\n{}esac\n",
                       cases);
}

std::string fishCompletion(std::span<const Command> commands) {
    const auto quoted = [](const std::string& text) {
        return '\'' + replaced(text, {{"\\", "\\\\"}, {"'", "\\'"}}) + '\'';
    };
    std::string lines;
    for (const Command& command : commands) {
        if (!command.name.empty())
            lines += fmt::format("complete -c texelscope -n __fish_is_first_arg -a {} -d {}\n", command.name,
                                 quoted(command.summary));
        const std::string condition = command.name.empty()
                                          ? "not __fish_seen_subcommand_from " + commandNames(commands)
                                          : "__fish_seen_subcommand_from " + command.name;
        for (const Option& option : command.options) {
            if (!isFlag(option)) continue;
            const std::string value = takesFile(option) ? " -r" : " -x -a " + quoted(choicesOf(option));
            lines += fmt::format("complete -c texelscope -n '{}' -l {}{} -d {}\n", condition,
                                 option.name.substr(2), option.placeholder.empty() ? "" : value,
                                 quoted(option.help));
        }
    }
    return lines;
}

}  // namespace

std::string referenceText(std::size_t kind, std::span<const Command> commands) {
    return std::array{manualPage, bashCompletion, zshCompletion, fishCompletion}.at(kind)(commands);
}

}  // namespace texelscope
