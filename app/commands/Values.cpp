#include "app/commands/Values.h"

namespace texelscope {

Json reportValues(const Dataset& dataset, const std::vector<std::string>& positions,
                  const std::vector<std::vector<Number>>& values, bool json) {
    Json lists = Json::array();
    Table table{dataset.channelNames};
    table.front().insert(table.front().begin(), "at");
    for (std::size_t index = 0; index < positions.size(); ++index) {
        lists.push_back(Json::array());
        table.push_back({positions[index]});
        for (const Number& number : values[index]) {
            lists.back().push_back(toJson(number));
            table.back().push_back(toText(number));
        }
    }
    if (!json) printTable(table);
    return {{"values", lists}};
}

}  // namespace texelscope
