#include "core/io/store/DiskCache.h"

#include "core/io/store/File.h"
#include "core/io/store/Output.h"
#include "core/io/store/PrivateFolder.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

namespace texelscope {

DiskCache::DiskCache()
    : DiskCache(
          QDir(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)).filesystemPath() /
              "texelscope" / "reduced",
          std::int64_t{4} << 30) {}

std::filesystem::path DiskCache::pathOf(const std::string& key) const {
    return m_folder / QCryptographicHash::hash(key, QCryptographicHash::Sha256).toHex().toStdString();
}

bool DiskCache::load(const std::string& key, WritableBytes out) const {
    return !failureOf([&] {
        const File file(pathOf(key));
        file.require(0, std::ssize(out), "it");
        file.read(0, out);
        std::error_code ignored;
        last_write_time(file.path(), std::filesystem::file_time_type::clock::now(), ignored);
    });
}

void DiskCache::store(const std::string& key, Bytes bytes) const {
    if (std::ssize(bytes) > m_limit) return;
    failureOf([&] {
        createPrivateFolder(m_folder);
        for (std::int64_t total = std::ssize(bytes);
             const QFileInfo& other : QDir(m_folder).entryInfoList(QDir::Files, QDir::Time)) {
            total += other.size();
            if (total > m_limit) QFile::remove(other.filePath());
        }
        Output output(pathOf(key));
        output.write(bytes);
        output.commit();
        makePrivate(pathOf(key));
    });
}

}  // namespace texelscope
