#pragma once

#include <string>

namespace texelscope {

/// How to reach S3, by the variables and files that the AWS command line reads.
struct AwsSettings {
    /// Reads the environment, and then the chosen profile in the credentials and configuration files. Throws
    /// BadData if a profile is named that does not exist.
    static AwsSettings ofUser();

    /// Without a key, requests are anonymous.
    std::string keyId;
    std::string secret;
    std::string sessionToken;
    std::string region;
    /// The URL of a server other than Amazon's, or empty.
    std::string endpoint;
    /// The file of trusted certificates, or empty.
    std::string certificates;
};

}  // namespace texelscope
