#include "core/base/Pattern.h"

#include "core/base/Errors.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <span>

namespace texelscope {

Pattern::Pattern(std::string_view expression) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    m_code = std::shared_ptr<pcre2_code>(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression.data()),
                                                       expression.size(), 0, &error, &offset, nullptr),
                                         pcre2_code_free);
    if (!m_code) throw Error("a regular expression is invalid: " + std::string(expression));
}

std::vector<Pattern::Match> Pattern::matchesIn(std::string_view text) const {
    const auto* const code = static_cast<const pcre2_code*>(m_code.get());
    const std::shared_ptr<pcre2_match_data> data(pcre2_match_data_create_from_pattern(code, nullptr),
                                                 pcre2_match_data_free);
    const std::span ends(pcre2_get_ovector_pointer(data.get()),
                         2 * std::size_t{pcre2_get_ovector_count(data.get())});
    std::vector<Match> matches;
    for (std::size_t start = 0;
         start < text.size() && pcre2_match(code, reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                                            start, 0, data.get(), nullptr) > 0;
         start = std::max(ends[1], start + 1)) {
        Match& match = matches.emplace_back();
        for (std::size_t first = 0; first < ends.size(); first += 2)
            match.push_back(ends[first] == PCRE2_UNSET
                                ? std::string_view()
                                : text.substr(ends[first], ends[first + 1] - ends[first]));
    }
    return matches;
}

std::string Pattern::replacedIn(std::string_view text,
                                const std::function<std::string(const Match&)>& replacement) const {
    std::string result;
    std::size_t done = 0;
    for (const Match& match : matchesIn(text)) {
        const std::size_t start = match.front().data() - text.data();
        result.append(text.substr(done, start - done)).append(replacement(match));
        done = start + match.front().size();
    }
    return result.append(text.substr(done));
}

}  // namespace texelscope
