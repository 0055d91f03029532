#include "core/io/remote/AwsSettings.h"

#include "core/base/Environment.h"
#include "core/base/Errors.h"
#include "core/base/Text.h"

#include <fmt/format.h>

#include <fstream>
#include <map>

namespace texelscope {
namespace {

using IniSection = std::map<std::string, std::string>;

/// The sections of one of the AWS files. A setting that is indented below "s3 =" is named "s3.setting".
std::map<std::string, IniSection> awsFile(const char* variable, std::string_view usualName) {
    std::string path = environmentValue({variable});
    if (path.empty()) path = fmt::format("~/.aws/{}", usualName);
    if (path.starts_with("~/")) path.replace(0, 1, environmentValue({"HOME"}));
    std::map<std::string, IniSection> sections;
    std::string section;
    std::string parent;
    std::ifstream file(path);
    for (std::string whole; std::getline(file, whole);) {
        // Some editors begin a file with a byte order mark.
        const std::string_view line = trimmed(trimmed(whole, "\xEF\xBB\xBF"));
        const std::size_t equals = line.find('=');
        if (line.starts_with('[')) {
            section =
                fmt::format("{}", fmt::join(splitWords(line.substr(1, line.find(']') - 1), " \t\""), " "));
            sections[section];
            parent.clear();
        } else if (equals != std::string_view::npos && !line.starts_with('#') && !line.starts_with(';')) {
            const std::string name = lowercased(trimmed(line.substr(0, equals)));
            const std::string_view value = trimmed(line.substr(equals + 1));
            if (whole.find_first_of(" \t") != 0) parent.clear();
            sections[section][parent + name] = value;
            if (value.empty()) parent = name + '.';
        }
    }
    return sections;
}

/// The settings of the chosen profile. The credentials file overrides the configuration file.
IniSection chosenAwsProfile() {
    const std::string chosen = environmentValue({"AWS_PROFILE", "AWS_DEFAULT_PROFILE"});
    const std::string name = chosen.empty() ? "default" : chosen;
    auto credentials = awsFile("AWS_SHARED_CREDENTIALS_FILE", "credentials");
    auto configuration = awsFile("AWS_CONFIG_FILE", "config");
    if (name != "default" && !credentials.contains(name) && !configuration.contains("profile " + name))
        throw BadData(fmt::format("the AWS files have no profile \"{}\", which AWS_PROFILE names.", name));
    IniSection profile = credentials[name];
    profile.merge(configuration["profile " + name]);
    if (name == "default") profile.merge(configuration[name]);
    profile.merge(configuration["services " + profile["services"]]);
    return profile;
}

}  // namespace

AwsSettings AwsSettings::ofUser() {
    IniSection profile = chosenAwsProfile();
    AwsSettings settings{.keyId = environmentValue({"AWS_ACCESS_KEY_ID"}),
                         .secret = environmentValue({"AWS_SECRET_ACCESS_KEY"}),
                         .sessionToken = environmentValue({"AWS_SESSION_TOKEN"}),
                         .region = environmentValue({"AWS_REGION", "AWS_DEFAULT_REGION"}),
                         .endpoint = environmentValue({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}),
                         .certificates = environmentValue({"AWS_CA_BUNDLE"})};
    if (settings.keyId.empty() && settings.secret.empty()) {
        settings.keyId = profile["aws_access_key_id"];
        settings.secret = profile["aws_secret_access_key"];
        settings.sessionToken = profile["aws_session_token"];
    }
    if (settings.keyId.empty() != settings.secret.empty())
        throw BadData("the AWS credentials are incomplete. They need both a key ID and a secret key.");
    const auto fillIn = [](std::string& setting, const std::string& value) {
        if (setting.empty()) setting = value;
    };
    fillIn(settings.region, profile["region"]);
    fillIn(settings.region, "us-east-1");
    fillIn(settings.endpoint, profile["s3.endpoint_url"]);
    fillIn(settings.endpoint, profile["endpoint_url"]);
    fillIn(settings.certificates, profile["ca_bundle"]);
    return settings;
}

}  // namespace texelscope
