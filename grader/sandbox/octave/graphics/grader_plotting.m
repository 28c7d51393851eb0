% Defines MATLAB's plotting functions. Each name is listed after the method of `grader_canvas` that serves it.
for family = {
    'choose_figure', 'figure'
    'choose_axes', 'axes subplot nexttile'
    'current', 'gcf gca'
    'discard', 'close clf cla tiledlayout grader_delete'
    'draw', ['plot semilogx semilogy loglog stairs stem scatter bar barh area errorbar fill patch line xline yline ' ...
             'histogram plot3 scatter3 surf mesh contour contourf imagesc image heatmap pie boxchart plotmatrix ' ...
             'fplot quiver spy bar3 stackedplot polarplot pcolor rectangle boxplot']
    'label', 'title xlabel ylabel sgtitle text xticklabels yticklabels'
    'limits', 'xlim ylim axis'
    'holding', 'hold ishold yyaxis'
    'access', 'set get'
    'decorate', 'legend grid box colorbar colormap zlabel subtitle xticks yticks xtickangle ytickangle zlim view caxis'
    'accept', ['drawnow shg saveas savefig print exportgraphics annotation linkaxes xtickformat ytickformat ' ...
               'colororder pbaspect daspect shading alpha clim movegui orient uistack rotate3d zoom groot']
    }'
  grader_define(family{2}, ['varargout = grader_canvas.call(''' family{1} ''', ''NAME'', varargin, nargout)']);
end
grader_define('gobjects', 'varargout = {grader_handle(zeros(varargin{:}))}');
grader_define('ishandle isgraphics isvalid', 'varargout = {repmat(isobject(varargin{1}), size(varargin{1}))}');
grader_define('findobj findall ginput gtext getframe uifigure uitable uicontrol', 'grader_unsupported(''NAME'')');
