#include "app/commands/Values.h"

namespace texelscope {

void printValues(const Dataset& dataset, const std::vector<std::string>& positions,
                 const std::vector<std::vector<Number>>& values, bool json, Json more) {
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
    more["values"] = lists;
    if (json)
        printJson(more);
    else
        printTable(table);
}

}  // namespace texelscope
