#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace texelscope {

/// A Perl-compatible regular expression over bytes.
class Pattern {
public:
    /// The whole match and then each group, as views into the text that was searched.
    using Match = std::vector<std::string_view>;

    explicit Pattern(std::string_view expression);

    std::vector<Match> matchesIn(std::string_view text) const;
    /// A copy of `text` in which each match is replaced by the result of `replacement`.
    std::string replacedIn(std::string_view text,
                           const std::function<std::string(const Match&)>& replacement) const;

private:
    std::shared_ptr<void> m_code;
};

}  // namespace texelscope
